"""Queries that several replies offer as a next step."""

from app.mcpkit import markdown as md
from app.tables.address import TableRef


def query_call(ref: TableRef, sql: str = "SELECT count(*) FROM t") -> str:
    """A query on one table, which `sql` knows as t."""
    return md.call("query_data", sql=sql, tables={"t": ref.arguments})
