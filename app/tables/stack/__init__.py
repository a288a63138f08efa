"""Makes one table of many: the years of a series, the files of a dataset, the tables of a file or service."""
