"""Coordinate systems, measures, districts and LOR keys. No network, no async."""
