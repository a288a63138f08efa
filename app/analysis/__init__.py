"""SQL over tables, and charts of the results."""
