"""Plain geometry: coordinate systems, shapes and measures. No network, no async."""
