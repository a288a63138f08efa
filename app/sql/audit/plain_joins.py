"""Puts each join where the rules look for it: on its SELECT."""

from sqlglot import exp


def _is_only_brackets(source: exp.Expr) -> bool:
    given = {name for name, value in source.args.items() if value}
    return isinstance(source, exp.Subquery) and isinstance(source.this, exp.Table | exp.Subquery) and given == {"this"}


def hoist_joins(tree: exp.Expr) -> None:
    """sqlglot hangs them on the first table in `FROM a JOIN b SELECT …` and in `FROM (a JOIN b)`."""
    for clause in list(tree.find_all(exp.From)):
        select = clause.parent
        while isinstance(select, exp.Select):
            source = clause.this
            if joins := source.args.get("joins"):
                source.set("joins", None)
                select.set("joins", [*joins, *(select.args.get("joins") or ())])
            if not _is_only_brackets(source):
                break
            clause.set("this", source.this)


def has_nested_joins(tree: exp.Expr) -> bool:
    """As in `a JOIN (b JOIN c)`, which no rule looks into."""
    return any(not isinstance(join.parent, exp.Select) for join in tree.find_all(exp.Join))
