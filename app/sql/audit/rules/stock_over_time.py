"""A stock is counted anew at each date, so its sum over dates counts the same people or things again and again.

Wrong: SELECT sum(residents) FROM years. Right: SELECT sum(residents) FROM years WHERE year = 2024.
"""

import re
from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.columns import AddsUp, Column, Role, TimeUnit
from app.core.dates import said_date
from app.core.messages import listed
from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.named_measures import naming_columns, stock_labels
from app.sql.audit.periods import time_columns
from app.sql.audit.row_months import newest_first
from app.sql.audit.series import dates_a_series
from app.sql.statement import conjuncts

_DATING = (TimeUnit.YEAR, TimeUnit.YEAR_PART, TimeUnit.YEAR_MONTH, TimeUnit.MONTH, TimeUnit.DAY, TimeUnit.MOMENT)
_EARLIER = re.compile("vorjahr|vormonat|anfang|beginn", re.IGNORECASE)


def _tells_tables_apart(call: Call) -> bool:
    """By a time, or by a label that the query gave to each table's rows."""
    steering = [*call.keys, *conjuncts(call.hop.select.args.get("where"))]
    columns = [column for one in steering for column in one.find_all(exp.Column)]
    is_labelled = not all(map(call.query.lineage.origins, columns))
    return bool(call.hop.conditions or call.query.on_time(steering) or is_labelled)


def _over_a_union(calls: list[Call]) -> Iterator[Remark]:
    """Tables of different dates, one below the other."""
    dates: dict[int, dict[str, Call]] = {}
    for call in calls:
        if call.inner_hops and (period := call.source.info.period) and period.first == period.last:
            dates.setdefault(id(call.node), {})[period.first] = call
    for dated in dates.values():
        first, *others = dated.values()
        is_one_column = len(list(first.node.find_all(exp.Column))) == 1
        if others and is_one_column and first.column and not _tells_tables_apart(first):
            yield warning(
                "stock-over-tables", first.column.name, dates=listed(map(said_date, sorted(dated)), is_quoted=False)
            )


def _stock_rows(call: Call, column: Column) -> pl.Expr | None:
    """Which rows of the table hold a stock in this column, if any do."""
    if column.adds_up is AddsUp.STOCK:
        return pl.lit(True)
    if column.role is not Role.MEASURE or column.adds_up in (AddsUp.FLOW, AddsUp.NEVER):
        return None
    labels = {naming.name: call.source.fact(stock_labels, naming) for naming in naming_columns(call.source)}
    tests = [pl.col(name).is_in(own) for name, own in labels.items() if own]
    return pl.any_horizontal(tests) if tests else None


def _is_divided_by(call: Call, count: int) -> bool:
    """Then it is the mean of the dates."""
    quotient = call.node.find_ancestor(exp.Div, exp.Select)
    return isinstance(quotient, exp.Div) and quotient.right.is_number and float(quotient.right.to_py()) == count


def _is_a_change(call: Call) -> bool:
    """A stock less the same stock at another time is a flow."""
    lineage = call.query.lineage
    for difference in lineage.find_all(exp.Sub):
        now, then = (
            {o.column for o in lineage.origins(side) if o.column} for side in (difference.left, difference.right)
        )
        is_earlier = call.column in then or any(_EARLIER.search(column.name) for column in then)
        if (call.column in now and is_earlier) or (call.column in then and _EARLIER.search(call.column.name)):
            return True
    return False


def _checked(call: Call, column: Column, is_a_stock: pl.Expr) -> Iterator[Remark]:
    source = call.source
    for time in (other for other in source.info.columns if other.time_unit in _DATING):
        if not source.fact(dates_a_series, time):
            continue
        stocks = source.frame.select(time=time.name, has_one=is_a_stock & pl.col(column.name).is_not_null())
        dated = call.rows.hstack(stocks[call.rows["row"]]).filter("has_one").drop_nulls()
        most = dated.group_by("group").agg(pl.n_unique("time"))["time"].max()
        if isinstance(most, int) and most > 1:
            if not _is_divided_by(call, most):
                yield _remark(call, column, time, most, _latest(call, dated, time))
            return


def check(query: Inspection) -> Iterator[Remark]:
    sums = [
        (call, call.column)
        for call in query.aggregates("sum")
        if call.column and (call.is_plain or call.is_apportioned) and not call.is_part_of_a_quotient
    ]
    yield from _over_a_union([call for call, column in sums if column.adds_up is AddsUp.STOCK])
    for call, column in sums:
        if (is_a_stock := _stock_rows(call, column)) is not None and not _is_a_change(call):
            yield from _checked(call, column, is_a_stock)


def _latest(call: Call, dated: pl.DataFrame, time: Column) -> list[object]:
    """The last date; or that of each group, where the groups are longer periods."""
    order = newest_first(dated["time"].unique(), time.time_unit)
    if time not in time_columns(call, list(call.keys)):
        return [order[0]]
    places = dated.select("group", place=pl.col("time").replace_strict(order, range(len(order))))
    return order.gather(places.group_by("group").agg(pl.min("place"))["place"].unique().sort(descending=True)).to_list()


def _remark(call: Call, column: Column, time: Column, count: int, latest: list[object]) -> Remark:
    values = ", ".join(str(value) if time.type.is_numeric else fixes.text(value) for value in latest)
    test = f"IN ({values})" if len(latest) > 1 else f"= {values}"
    fix = fixes.with_condition(call.query, call.origin.hops[-1], lambda name: f"{name(time.name)} {test}")
    return call.said(warning("stock-over-time", column.name, time=time.name, count=count), fix)
