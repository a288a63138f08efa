"""From what people call a place to where it is."""
