"""The `berlin-open-data-mcp` command."""

from app.cli.commands import main

__all__ = ["main"]
