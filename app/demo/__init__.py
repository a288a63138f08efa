"""A small built-in portal of sample data."""
