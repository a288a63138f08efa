"""Spatial SQL: DuckDB passes handles about, and GEOS works on the shapes behind them."""
