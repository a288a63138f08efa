"""Admits one SELECT over known tables, and nothing else."""

from typing import TYPE_CHECKING

import sqlglot
from sqlglot import exp

from app.core.failures import Invalid
from app.core.messages import say
from app.core.spelling import shorten

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Other table functions read files, run further SQL or change the database's state.
_TABLE_FUNCTIONS = {"range", "generate_series", "unnest", "json_each", "json_tree"}
_PRYING_FUNCTIONS = {"current_setting", "getenv", "getvariable", "write_log", "sleep_ms"}


def function_name(function: exp.Func) -> str:
    return (function.name if isinstance(function, exp.Anonymous) else function.sql_name()).lower()


def conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    if condition is None:
        return []
    condition = condition.this if isinstance(condition, exp.Where) else condition
    condition = condition.unnest()
    return [*conjuncts(condition.left), *conjuncts(condition.right)] if isinstance(condition, exp.And) else [condition]


def parse_select(sql: str, connection: "DuckDBPyConnection") -> exp.Expr:
    statements = connection.extract_statements(sql)
    if [statement.type.name for statement in statements] != ["SELECT"]:
        pivot = say("advice-pivot") if "pivot" in sql.lower() else None
        raise Invalid("only-one-select").adding(pivot)
    try:
        (tree,) = (
            tree for tree in sqlglot.parse(sql, dialect="duckdb") if tree and not isinstance(tree, exp.Semicolon)
        )
    except (sqlglot.errors.SqlglotError, RecursionError, ValueError) as error:
        cause = shorten(str(error).splitlines()[0], 200)
        raise Invalid("query-not-checkable", exception=cause) from None
    if not isinstance(tree, exp.Query | exp.Pivot | exp.Values):
        raise Invalid("only-one-select").adding(say("advice-describe"))
    for function in tree.find_all(exp.Func):
        is_source = isinstance(function.parent, exp.Table | exp.Lateral) and function.arg_key == "this"
        name = function_name(function)
        is_internal = name in _PRYING_FUNCTIONS or name.startswith("geos_")
        if is_internal or (is_source and name not in _TABLE_FUNCTIONS | {"explode"}):
            raise Invalid("function-not-available", name=name)
    return tree
