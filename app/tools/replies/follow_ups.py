"""Calls that several replies offer as a next step."""

from app.mcpkit import markdown as md
from app.tables.address import TableRef
from app.tables.table import Table


def query_call(ref: TableRef, sql: str = "SELECT count(*) FROM t") -> str:
    """A query on one table, which `sql` knows as t."""
    return md.call("query_data", sql=sql, tables={"t": ref.arguments})


def series_step(tool: str, table: Table) -> str:
    whole = table.whole_series
    return f"All years of its series as one table, in any tool: {md.call(tool, **whole.arguments)}" if whole else ""
