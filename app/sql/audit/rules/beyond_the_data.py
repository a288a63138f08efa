"""A sum for a time that the data does not reach is 0 or too low, and looks like a fact.

Wrong: SELECT count(*) FROM thefts WHERE day BETWEEN '2024-01-01' AND '2024-12-31', with data since July.
"""

import re
from collections.abc import Iterator
from datetime import date

import polars as pl
from sqlglot import exp

from app.core.columns import Column, TimeUnit
from app.core.dates import said_date
from app.core.remarks import Remark, warning
from app.core.spelling import squash
from app.sql.audit.bounds import Bound, Range, ranges_in
from app.sql.audit.hops import picks_of
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.periods import grows_with_time, periods_of, time_columns
from app.sql.statement import conjuncts
from app.tables.stack.row_years import DATING_NAMES

_TELLING_SHARE = 0.1
# Where fewer rows are to be expected in the rest of the range, there may well have been none.
_FEWEST_ROWS = 10
_MONTH = 31
_TODAY = re.compile(r"current_date|current_timestamp|\b(now|today)\(", re.IGNORECASE)


def _day(end: Bound | None, is_of_years: bool, month: int, day: int) -> date | None:
    if isinstance(end, date):
        return None if is_of_years else end
    return date(int(end), month, day) if is_of_years and end and 1000 <= end <= 9999 else None


def _asked(call: Call, bounded: exp.Expr, asked: Range) -> tuple[Column, date | None, date | None] | None:
    """The column that is bounded, and the first and last day."""
    inner = call.query.lineage.definition(bounded)
    is_year_of = isinstance(inner, exp.Year) or (isinstance(inner, exp.Extract) and inner.name.lower() == "year")
    columns = time_columns(call, [bounded]) if is_year_of or isinstance(inner, exp.Column) else []
    if len(columns) != 1:
        return None
    # That no bridge was built in 1700 is a true 0.
    column = columns[0]
    has_years = column.time_unit is TimeUnit.YEAR and column.type.is_numeric and squash(column.name) in DATING_NAMES
    if not has_years and column.time_unit not in (TimeUnit.DAY, TimeUnit.MOMENT):
        return None
    return column, _day(asked.low, has_years or is_year_of, 1, 1), _day(asked.high, has_years or is_year_of, 12, 31)


def _checked(call: Call, column: Column, start: date | None, end: date | None) -> Iterator[Remark]:
    cells = call.source.frame[column.name]
    ends = (
        (cells.min(), cells.max()) if column.type.is_numeric else (cells.cast(pl.Date).min(), cells.cast(pl.Date).max())
    )
    first, last = (_day(own, column.type.is_numeric, *day) for own, day in zip(ends, ((1, 1), (12, 31)), strict=True))  # type: ignore[arg-type]
    if not first or not last or (start and end and start > end):
        return
    since, until = map(said_date, ends)
    if (start and start > last) or (end and end < first):
        yield call.said(warning("time-beyond-the-data", column.name, first=since, last=until))
    elif start and end and grows_with_time(call) and not time_columns(call, list(call.keys)) and not periods_of(call):
        # The first of a month may stand for all of it.
        slack = _MONTH if not column.type.is_numeric and (cells.dt.day() == 1).all() else 0
        days, lacking = (end - start).days + 1, max(0, (first - start).days) + max(0, (end - last).days - slack)
        expected = cells.count() * lacking / ((last - first).days + 1)
        if lacking >= _TELLING_SHARE * days and (expected >= _FEWEST_ROWS or (call.column and lacking > _MONTH)):
            share = round(100 * (1 - lacking / days))
            remark = warning("time-partly-covered", column.name, first=since, last=until, share=share)
            yield call.said(remark)


def _ranges_in_other_words(call: Call, test: exp.Expr) -> Iterator[tuple[Column, date | None, date | None]]:
    """A year that is named as text, and a time that is counted back from today."""
    columns = time_columns(call, [test.this]) if isinstance(test, exp.Binary) else []
    if len(columns) != 1 or columns[0].time_unit not in (TimeUnit.DAY, TimeUnit.MOMENT) or test.args.get("negate"):
        return
    own, other = test.this, test.expression
    is_year_text = isinstance(test, exp.EQ) and isinstance(own, exp.TimeToStr) and own.text("format") == "%Y"
    if (is_year_text or isinstance(test, exp.Like)) and (year := re.fullmatch(r"([12]\d{3})-?%?", other.name)):
        yield columns[0], date(int(year[1]), 1, 1), date(int(year[1]), 12, 31)
    is_since = isinstance(test, exp.GT | exp.GTE) and isinstance(own, exp.Column)
    if is_since and not other.find(exp.Column, exp.Select) and _TODAY.search(bound := other.sql(dialect="duckdb")):
        ((start, today),) = call.query.session.sql(f"SELECT ({bound})::DATE, current_date").fetchall()
        yield columns[0], start, today if start < today else None


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "count"):
        tests = [test for hop in (call.hop, *call.inner_hops) for test in conjuncts(hop.select.args.get("where"))]
        tests += picks_of(call.node) if len(list(call.node.find_all(exp.If))) < 2 else []
        plain = (_asked(call, bounded, asked) for bounded, asked in ranges_in(tests, are_whole=True).items())
        for found in (*filter(None, plain), *(one for test in tests for one in _ranges_in_other_words(call, test))):
            yield from _checked(call, *found)
