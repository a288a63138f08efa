"""Capacity matching: free staff capacity against published tasks."""
