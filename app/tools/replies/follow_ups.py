"""Queries that several replies offer as a next step."""

from collections.abc import Mapping

from app.mcpkit import markdown as md
from app.tables.address import TableRef


def query_arguments(sql: str, tables: Mapping[str, TableRef] | None) -> dict[str, object]:
    return {"sql": sql, "tables": {alias: ref.arguments for alias, ref in (tables or {}).items()}}


def query_call(ref: TableRef, sql: str = "SELECT count(*) FROM t") -> str:
    """A query on one table, which `sql` knows as t."""
    return md.call("query_data", **query_arguments(sql, {"t": ref}))
