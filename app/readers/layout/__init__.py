"""A grid to its tables: their boundaries, headers and row groups."""
