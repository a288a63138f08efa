"""A WFS 2.0 client: capabilities, filters and paging."""
