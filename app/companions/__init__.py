"""Two optional MCP servers that reuse this one's parts."""
