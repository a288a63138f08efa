"""The MCP tools, one file each, and the Markdown they share."""
