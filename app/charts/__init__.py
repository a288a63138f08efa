"""A query's result as a Vega-Lite spec and a picture."""
