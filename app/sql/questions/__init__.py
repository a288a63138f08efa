"""Questions that need no SQL: which are sound for a table, and the query for each."""
