"""From a table's address to its cached Parquet file, and what is made from that."""
