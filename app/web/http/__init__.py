"""The MCP endpoint, guards, file links and metrics."""
