"""The page: its JSON calls and its front end."""
