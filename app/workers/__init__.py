"""Worker processes, and loads that callers share."""
