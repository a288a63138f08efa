"""One rule to a file. Each docstring shows a query that is wrong, and the one that is right."""
