"""Which of a table's columns a query uses."""

from collections.abc import Sequence

from sqlglot import exp


def _shows_everything(tree: exp.Expr) -> bool:
    outermost = tree.selects if isinstance(tree, exp.Query) else [exp.Star()]
    return any(selected.is_star for selected in outermost) or tree.find(exp.Columns, exp.Pivot) is not None


def used_columns(tree: exp.Expr, table: str, names: Sequence[str]) -> list[str]:
    if _shows_everything(tree):
        return list(names)
    others = {source.alias_or_name.lower() for source in tree.find_all(exp.Table) if source.name.lower() != table}
    others -= {common.alias.lower() for common in tree.find_all(exp.CTE)}
    named = {column.name.lower() for column in tree.find_all(exp.Column) if column.table.lower() not in others}
    named |= {key.name.lower() for join in tree.find_all(exp.Join) for key in join.args.get("using") or ()}
    return [name for name in names if name.lower() in named]
