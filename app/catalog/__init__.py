"""The CKAN client, the dataset models and the local copy of the catalogue."""
