from importlib.metadata import version

NAME = "berlin-open-data-mcp"
VERSION = version(NAME)
