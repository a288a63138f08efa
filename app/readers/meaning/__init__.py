"""What a table's columns mean: their roles, their units and how they add up."""
