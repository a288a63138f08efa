"""DataSF: four tools over San Francisco's Socrata portal."""
