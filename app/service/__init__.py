"""The use cases. They return typed results, which tools, the page and the chat render."""
