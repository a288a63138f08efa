"""Reading the portal ahead of its users."""
