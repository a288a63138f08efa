"""Berlin's MCP tools, one file each: arguments in, one use case, Markdown out."""
