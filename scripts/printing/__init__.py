"""Lays a known table out as statistics offices do for print, so that a reading of it can be checked."""
