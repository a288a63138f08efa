"""What any of our MCP servers needs. It knows none of them."""
