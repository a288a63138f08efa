"""DuckDB has many ways to say one thing. This rewrites a query, in place, to the way that the rules know."""

import sqlglot
from sqlglot import exp

from app.sql.audit.pivots import Unspelled
from app.sql.audit.probes import standalone
from app.sql.engine import Session

_OTHER_NAMES: dict[str, type[exp.AggFunc]] = {
    "mean": exp.Avg,
    "favg": exp.Avg,
    "fsum": exp.Sum,
    "sumkahan": exp.Sum,
    "kahan_sum": exp.Sum,
}
_SCHEMAS = ("main", "system", "pg_catalog")
_IGNORE_ORDER = (exp.Sum, exp.Avg, exp.Count, exp.Median, exp.Min, exp.Max)


def _is_only_brackets(source: exp.Expr) -> bool:
    given = {name for name, value in source.args.items() if value}
    return isinstance(source, exp.Subquery) and isinstance(source.this, exp.Table | exp.Subquery) and given == {"this"}


def _hoist_joins(select: exp.Select) -> None:
    """sqlglot hangs them on the first table in `FROM a JOIN b SELECT …` and in `FROM (a JOIN b)`."""
    while clause := select.args.get("from_"):
        source = clause.this
        if joins := source.args.get("joins"):
            source.set("joins", None)
            select.set("joins", [*joins, *(select.args.get("joins") or ())])
        if not _is_only_brackets(source):
            return
        clause.set("this", source.this)


def has_nested_joins(tree: exp.Expr) -> bool:
    """As in `a JOIN (b JOIN c)`, which no rule looks into."""
    return any(not isinstance(join.parent, exp.Select) for join in tree.find_all(exp.Join))


def _unchained(dot: exp.Dot) -> exp.Expr:
    """`x.round(1)` is `round(x, 1)`, and `main.sum(x)` is `sum(x)`."""
    receiver, call = dot.this, dot.expression
    is_schema = isinstance(receiver, exp.Identifier) and receiver.name.lower() in _SCHEMAS and call.expressions
    arguments = call.expressions if is_schema else [receiver.unnest(), *call.expressions]
    # Parsed anew, since sqlglot took the receiver's columns for parts of a name.
    return sqlglot.parse_one(f"{call.name}({', '.join(one.sql('duckdb') for one in arguments)})", "duckdb")


def _by_its_usual_name(call: exp.Anonymous) -> exp.Expr:
    name, arguments = call.name.lower(), call.expressions
    if name in _OTHER_NAMES and arguments:
        return _OTHER_NAMES[name](this=arguments[0])
    if name == "count_star":
        return exp.Count(this=exp.Star())
    if name in ("date_part", "datepart") and arguments[0].is_string and arguments[0].name.isalpha():
        return exp.Extract(this=exp.var(arguments[0].name.upper()), expression=arguments[1])
    return call


def _plain_call(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Anonymous):
        return _plain_call(_unchained(node))
    if isinstance(node, exp.Anonymous) and not (isinstance(node.parent, exp.Dot) and node.arg_key == "expression"):
        return _by_its_usual_name(node)
    if isinstance(node, exp.Order) and isinstance(node.parent, _IGNORE_ORDER):
        return node.this  # type: ignore[no-any-return]
    return node


def _one_for_each_column(session: Session, select: exp.Select, output: exp.Expr) -> list[exp.Expr]:
    """`sum(COLUMNS('a.*'))` is a sum of each column that matches, under that column's name."""

    def patterns_in(node: exp.Expr) -> list[exp.Columns]:
        return [found for found in node.find_all(exp.Columns) if found.parent_select in (select, None)]

    patterns = patterns_in(output)
    if not patterns or any(pattern.args.get("unpack") for pattern in patterns):
        return [output]
    clauses = [patterns[0], select.args["from_"], *(select.args.get("joins") or ())]
    names = session.sql(standalone(select, f"SELECT {' '.join(clause.sql('duckdb') for clause in clauses)}")).columns
    if len(set(names)) < len(names):
        raise Unspelled
    outputs: list[exp.Expr] = []
    for name in names:
        own = exp.alias_(output.unalias(), output.alias.replace("\\0", name) or name, quoted=True)
        for pattern in patterns_in(own):
            pattern.replace(exp.column(name, quoted=True))
        outputs.append(own)
    return outputs


def make_plain(session: Session, tree: exp.Expr) -> None:
    # From the leaves up, so that each node finds its parts plain.
    for node in reversed(list(tree.find_all(exp.Select, exp.Dot, exp.Anonymous, exp.Order))):
        if not isinstance(node, exp.Select):
            if (plain := _plain_call(node)) is not node:
                node.replace(plain)
            continue
        _hoist_joins(node)
        if any(output.find(exp.Columns) for output in node.selects):
            node.set("expressions", [one for old in node.selects for one in _one_for_each_column(session, node, old)])
