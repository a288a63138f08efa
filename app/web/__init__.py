"""The Starlette app: MCP endpoints, files, the page and its chat."""
