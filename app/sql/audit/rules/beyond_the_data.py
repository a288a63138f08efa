"""A sum for a time that the data does not reach is 0 or too low, and looks like a fact.

Wrong: SELECT count(*) FROM thefts WHERE day BETWEEN '2024-01-01' AND '2024-12-31', with data since July.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from app.core.columns import Column, TimeUnit
from app.core.dates import said_date
from app.core.remarks import Remark, warning
from app.core.spelling import squash
from app.sql.audit.bounds import Bound, ranges_in
from app.sql.audit.hops import joint_picks_of
from app.sql.audit.inspection import Call, Inspection, Source
from app.sql.audit.periods import grows_with_time, periods_of, takes_the_year, time_columns
from app.sql.audit.table_days import DAYS, table_days
from app.tables.stack.row_years import DATING_NAMES

_TELLING_SHARE = 0.1
# Where fewer rows are to be expected in the rest of the range, there may well have been none.
_FEWEST_ROWS = 10
_WEEK, _MONTH, _YEAR = 7, 31, 366
# Who asks up to 2099 means "without end".
_FARTHEST_YEARS = 50
_TODAY = re.compile(r"current_date|current_timestamp|\b(now|today)\(", re.IGNORECASE)


@dataclass(frozen=True)
class _Asked:
    column: Column
    by: exp.Expr
    """What the query compares: the column, or its year."""
    start: date | None
    end: date | None


@dataclass(frozen=True)
class _Span:
    """Of a column's dates."""

    first: date
    last: date
    written: tuple[date | int, date | int]
    gap: int = 1
    are_firsts: bool = False
    """Then each date stands for the time up to the next."""

    def days_lacking(self, start: date, end: date) -> int:
        """Yearly or quarterly figures lack nothing until the next one is due."""
        before, after = (self.first - start).days, (end - self.last).days
        rest_of_last = self.gap - 1 if self.are_firsts else 0
        return (before if before >= self.gap else 0) + (after - rest_of_last if after >= self.gap else 0)


def _day(end: Bound | None, is_a_year: bool, month: int, day: int) -> date | None:
    if isinstance(end, date):
        return None if is_a_year else end
    return date(int(end), month, day) if is_a_year and end and 1000 <= end <= 9999 else None


def _plain_ranges(call: Call, tests: list[exp.Expr]) -> Iterator[_Asked]:
    for by, asked in ranges_in(tests, are_whole=True).items():
        inner = call.query.lineage.definition(by)
        columns = time_columns(call, [by]) if takes_the_year(inner) or isinstance(inner, exp.Column) else []
        if len(columns) != 1 or asked.is_reversed:
            continue
        column = columns[0]
        has_years = column.time_unit is TimeUnit.YEAR and column.type.is_numeric
        if has_years or column.time_unit in DAYS:
            is_a_year = has_years or takes_the_year(inner)
            yield _Asked(column, by, _day(asked.low, is_a_year, 1, 1), _day(asked.high, is_a_year, 12, 31))


def _ranges_in_other_words(call: Call, test: exp.Expr) -> Iterator[_Asked]:
    """A year that is named as text, and a time that is counted back from today."""
    columns = time_columns(call, [test.this]) if isinstance(test, exp.Binary) else []
    if len(columns) != 1 or columns[0].time_unit not in DAYS or test.args.get("negate"):
        return
    by, other = test.this, test.expression
    is_year_text = isinstance(test, exp.EQ) and isinstance(by, exp.TimeToStr) and by.text("format") == "%Y"
    if (is_year_text or isinstance(test, exp.Like)) and (year := re.fullmatch(r"([12]\d{3})-?%?", other.name)):
        yield _Asked(columns[0], by, date(int(year[1]), 1, 1), date(int(year[1]), 12, 31))
    is_since = isinstance(test, exp.GT | exp.GTE) and isinstance(by, exp.Column)
    if is_since and not other.find(exp.Column, exp.Select) and _TODAY.search(bound := other.sql(dialect="duckdb")):
        ((start, today),) = call.query.session.sql(f"SELECT ({bound})::DATE, current_date").fetchall()
        if start and start < today:
            yield _Asked(columns[0], by, start, today)


def _span_of(source: Source, column: Column) -> _Span | None:
    """None where a few scattered days only describe their rows: that no bridge was built in 1700 is a true 0."""
    cells, is_named_so = source.frame[column.name].drop_nulls(), squash(column.name) in DATING_NAMES
    if cells.is_empty():
        return None
    if column.type.is_numeric:
        years = cells.unique().sort()
        first, last = _day(years[0], True, 1, 1), _day(years[-1], True, 12, 31)
        return _Span(first, last, (years[0], years[-1])) if first and last and is_named_so else None
    days = source.fact(table_days, column)
    assert days
    is_dense = len(cells) * _WEEK >= (days.last - days.first).days
    if not (is_named_so or is_dense or days.are_all_firsts):
        return None
    gap = days.usual_gap if days.first < days.last else _YEAR
    return _Span(days.first, days.last, (days.first, days.last), gap, days.are_all_firsts)


def _is_one_figure_for_all(call: Call, asked: _Asked, tests: list[exp.Expr]) -> bool:
    """Not one for each period, nor for a part of the range that a further condition picks."""
    is_narrowed = any(test.this != asked.by and asked.column in time_columns(call, [test]) for test in tests)
    return grows_with_time(call) and not (is_narrowed or time_columns(call, list(call.keys)) or periods_of(call))


def _checked(call: Call, asked: _Asked, tests: list[exp.Expr]) -> Iterator[Remark]:
    name, start, end = asked.column.name, asked.start, asked.end
    if not (span := call.source.fact(_span_of, asked.column)):
        return
    since, until = map(said_date, span.written)
    if (start and start > span.last) or (end and end < span.first):
        # The evening of the last day is still after that day's date.
        if call.rows.is_empty():
            yield call.said(warning("time-beyond-the-data", name, first=since, last=until))
        return
    if not start or not end or max(span.first.year - start.year, end.year - span.last.year) > _FARTHEST_YEARS:
        return
    days, lacking = (end - start).days + 1, span.days_lacking(start, end)
    expected = call.source.frame[name].count() * lacking / ((span.last - span.first).days + 1)
    lacks_rows = expected >= _FEWEST_ROWS or (call.column and lacking > _MONTH)
    if lacking >= _TELLING_SHARE * days and lacks_rows and _is_one_figure_for_all(call, asked, tests):
        share = round(100 * (1 - lacking / days))
        yield call.said(warning("time-partly-covered", name, first=since, last=until, share=share))


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "count"):
        tests = [*call.filters, *joint_picks_of(call.node)]
        worded = (asked for test in tests for asked in _ranges_in_other_words(call, test))
        for asked in (*_plain_ranges(call, tests), *worded):
            yield from _checked(call, asked, tests)
