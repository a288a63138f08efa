"""Bytes to a grid of cells, or to records: one file for each format."""
