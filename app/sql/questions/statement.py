"""The query for a question, written to be read and changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.berlin.area_tables import AREA_TABLES
from app.sql.engine import quoted
from app.sql.questions.measures import How
from app.sql.questions.plan import Plan
from app.sql.selection import text_literal

RESIDENTS_ALIAS = "e"
_FUNCTIONS = {How.SUM: "sum", How.MEAN: "avg", How.MEDIAN: "median", How.MAX: "max", How.MIN: "min"}


@dataclass(frozen=True)
class Headings:
    """The names of the result's columns, and of the query's two parts, which warnings quote."""

    by: str
    split: str
    amount: str
    base: str
    """Residents or km²."""
    rate: str
    amounts: str
    bases: str


@dataclass(frozen=True)
class Residents:
    key: str
    count: str
    """Columns of the population table."""


def _amount(plan: Plan) -> str:
    if not plan.measure:
        return "count(*)"
    if plan.how is How.RATIO and (ratio := plan.measure.ratio):
        factor = f"{ratio.factor} * " if ratio.factor > 1 else ""
        return f"{factor}sum({quoted(ratio.numerator)}) / nullif(sum({quoted(ratio.denominator)}), 0)"
    name = quoted(plan.measure.name)
    return name if plan.how is How.VALUE else f"{_FUNCTIONS[plan.how]}({name})"


def _where(conditions: Sequence[str]) -> list[str]:
    return [f"{'  AND' if at else 'WHERE'} {sql}" for at, sql in enumerate(conditions)]


def _source(plan: Plan) -> list[str]:
    if not plan.by.areas or plan.by.column:
        return ["FROM t", *_where(plan.conditions)]
    # A subquery on each side keeps the two tables' columns apart, whatever the dataset calls its own.
    areas = f"(SELECT {AREA_TABLES[plan.by.areas].key} AS area_key, geom AS outline FROM {plan.by.areas})"
    return ["FROM t", f"LEFT JOIN {areas} a ON ST_Within(ST_Point(lon, lat), a.outline)", *_where(plan.conditions)]


def _grouped(plan: Plan, names: Headings) -> list[str]:
    keys = [(own.sql, name) for own, name in ((plan.by, names.by), (plan.split, names.split)) if own and own.sql]
    columns = ", ".join(f"{sql} AS {quoted(name)}" for sql, name in [*keys, (_amount(plan), names.amount)])
    positions = ", ".join(str(at) for at, _ in enumerate(keys, 1))
    return [
        f"SELECT {columns}",
        *_source(plan),
        *([f"GROUP BY {positions}"] if keys and plan.how is not How.VALUE else []),
    ]


def _bases(plan: Plan, names: Headings, residents: Residents | None) -> list[str]:
    """Only for the areas that the table has, so that a join loses nothing unless a key is really unknown."""
    kind, by = AREA_TABLES[plan.by.areas], quoted(names.by)
    key = f"left({quoted(residents.key)}, {kind.width})" if residents else kind.key
    base = f"sum({quoted(residents.count)})" if residents else "area_km2"
    return [
        f"SELECT {key} AS {by}, {base} AS {quoted(names.base)}",
        f"FROM {RESIDENTS_ALIAS if residents else plan.by.areas}",
        f"WHERE {key} IN (SELECT {by} FROM {names.amounts})",
        *(["GROUP BY 1"] if residents else []),
    ]


def statement(plan: Plan, names: Headings, residents: Residents | None) -> str:
    lines, ranked = _grouped(plan, names), names.amount
    if plan.per:
        factor, ranked = "1000 * " if residents else "", names.rate
        lines = [
            f"WITH {names.amounts} AS (",
            *(f"  {line}" for line in lines),
            f"), {names.bases} AS (",
            *(f"  {line}" for line in _bases(plan, names, residents)),
            ")",
            f"SELECT *, {factor}{quoted(names.amount)} / nullif({quoted(names.base)}, 0) AS {quoted(names.rate)}",
            f"FROM {names.amounts} LEFT JOIN {names.bases} USING ({quoted(names.by)})",
        ]
    if plan.by.order:
        lines.append(f"ORDER BY list_position([{', '.join(map(text_literal, plan.by.order))}], {plan.by.sql})")
    elif plan.by.kind != "none":
        lines.append("ORDER BY 1" if plan.by.kind == "period" else f"ORDER BY {quoted(ranked)} DESC NULLS LAST, 1")
    return "\n".join(lines)
