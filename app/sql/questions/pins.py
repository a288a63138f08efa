"""Rows that must not go into one figure: the years of a stock, income and spending. One of each is pinned."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from app.berlin.budget_sides import FIRST_SPENDING_DIGIT, is_spending
from app.core.columns import AddsUp, Column, Divide, TimeUnit
from app.core.messages import Text, say
from app.core.table import TableInfo
from app.core.values import plain
from app.sql.audit.inspection import Source
from app.sql.audit.row_months import newest_first
from app.sql.audit.series import dates_a_series
from app.sql.engine import quoted
from app.sql.questions.groupings import DATES, Grouping
from app.sql.selection import Condition, condition_sql, passing

TOGETHER = "*"
_YEARLY = (TimeUnit.YEAR, TimeUnit.YEAR_PART, TimeUnit.YEAR_MONTH)
# A budget for two years is no series, yet its years do not belong in one sum.
_FEW_YEARS = 3
_MOST_OPTIONS = 100


@dataclass(frozen=True)
class Pin:
    column: Column
    options: list[tuple[str, Text]]
    chosen: str
    sql: list[str]

    @property
    def label(self) -> Text:
        return dict(self.options)[self.chosen]


def is_momentary(measure: Column | None) -> bool:
    return measure is not None and measure.adds_up in (AddsUp.STOCK, AddsUp.NEVER)


def series_times(info: TableInfo, frame: pl.DataFrame) -> list[Column]:
    source = Source("t", info, frame)
    dating = (column for column in info.columns if column.time_unit not in (None, TimeUnit.CYCLE))
    return [column for column in dating if dates_a_series(source, column)]


def _must_stay_apart(column: Column, measure: Column | None, is_series: bool, cells: pl.Series) -> bool:
    if column.divides:
        return measure is not None
    if is_series:
        return column.is_stacking or is_momentary(measure) or (column.time_unit in _YEARLY and measure is not None)
    return column.time_unit is TimeUnit.YEAR and measure is not None and cells.n_unique() <= _FEW_YEARS


def _pin(column: Column, measure: Column | None, cells: pl.Series, wanted: str | None) -> Pin:
    if column.divides is Divide.BUDGET_TITLE:
        sides = {"spending": ">=", "income": "<"}
        side = wanted if wanted in sides else "spending"
        sql = f"{quoted(column.name)} {sides[side]} '{FIRST_SPENDING_DIGIT}'"
        return Pin(column, [(own, say("budget-side", side=own)) for own in sides], side, [sql])
    cells = cells.dt.date() if cells.dtype == pl.Datetime else cells
    distinct = cells.drop_nulls().unique(maintain_order=True)
    values = [plain(value) for value in (newest_first(distinct, column.time_unit) if column.time_unit else distinct)]
    if column.divides is Divide.BUDGET_SIDE:
        values.sort(key=lambda value: not is_spending(value))
    chosen = wanted if wanted in values else values[0]
    options: list[tuple[str, Text]] = [(value, value) for value in dict.fromkeys([*values[:_MOST_OPTIONS], chosen])]
    if column.time_unit and measure and measure.adds_up is AddsUp.FLOW:
        options.append((TOGETHER, say("periods-together")))
        if wanted == TOGETHER:
            return Pin(column, options, TOGETHER, [])
    return Pin(column, options, chosen, list(condition_sql(column, Condition(values=[chosen]))))


@dataclass(frozen=True)
class Pinning:
    info: TableInfo
    series: Sequence[Column]
    wanted: Mapping[str, str]

    def _candidates(self, groupings: Sequence[Grouping]) -> Iterator[Column]:
        grouped = [grouping.column for grouping in groupings]
        by_date = any(own and own.time_unit in (*DATES, TimeUnit.YEAR_MONTH) for own in grouped)
        by_edition = any(own and own.is_stacking for own in grouped)
        for column in self.info.columns:
            # The date of a yearly edition goes with its year.
            goes_along = column.time_unit and (by_date or (by_edition and column.time_unit is not TimeUnit.MONTH))
            if (column not in grouped or column.divides is Divide.BUDGET_TITLE) and not goes_along:
                yield column

    def applied(
        self, frame: pl.DataFrame, measure: Column | None, groupings: Sequence[Grouping]
    ) -> tuple[list[Pin], pl.DataFrame]:
        pins = []
        for column in sorted(self._candidates(groupings), key=lambda own: own.time_unit is not TimeUnit.YEAR):
            cells = frame[column.name]
            if _must_stay_apart(column, measure, column in self.series, cells) and cells.drop_nulls().n_unique() > 1:
                pins.append(_pin(column, measure, cells, self.wanted.get(column.name)))
                frame = passing(frame, pins[-1].sql)
        return pins, frame
