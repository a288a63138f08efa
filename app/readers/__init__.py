"""Bytes to a grid of cells to a typed table. No network, no async."""
