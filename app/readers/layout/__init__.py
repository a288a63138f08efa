"""A grid to its tables, their headers and their total rows."""
