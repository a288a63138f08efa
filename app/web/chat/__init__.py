"""The page's chat with Claude."""
