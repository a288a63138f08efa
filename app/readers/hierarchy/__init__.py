"""Which rows of a table repeat what others count, from their labels, their layout and their arithmetic."""
