"""The one guarded HTTP client, and the browser."""
