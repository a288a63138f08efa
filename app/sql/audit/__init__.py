"""Rules that warn of a query that misleads."""
