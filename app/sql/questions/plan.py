"""The worker job that settles a question: what may be chosen, and the nearest sound choice to what was."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from app.berlin.area_tables import AREA_TABLES
from app.core.columns import AddsUp, AreaKind, Column, Role, TimeUnit
from app.core.table import IS_TOTAL, Period
from app.core.values import plain
from app.sql.questions.groupings import DATES, WHOLE, Grouping, groupings_of
from app.sql.questions.measures import How, is_amount, is_known_to_add_up, measures_of, ways_for
from app.sql.questions.pins import Pin, Pinning, series_times
from app.sql.selection import Browsed, conditions, near_sql, selected, whole

T = TypeVar("T")
Per = Literal["residents", "km2"]

ROWS = "#rows"
"""The measure that counts rows."""
MOST_SERIES = 12
_FEW_GROUPS = 40
_FEWEST_DAYS, _UNEVEN = 20, 0.25
_MOSTLY = 0.8
_WITHOUT_RESIDENTS = (AreaKind.ORTSTEIL, AreaKind.POSTCODE)


class Question(BaseModel):
    """Whatever is missing or does not fit the table is chosen anew."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    measure: str = ""
    how: str = ""
    by: str = ""
    split: str = ""
    per: str = ""
    pins: Annotated[dict[str, str], Field(max_length=20)] = {}


@dataclass(frozen=True)
class Offers:
    measures: list[Column | None]
    """None counts the rows."""
    ways: list[How]
    groupings: list[Grouping]
    splits: list[Grouping]
    pers: list[Per]


@dataclass(frozen=True)
class Plan:
    offers: Offers
    measure: Column | None
    how: How
    by: Grouping
    split: Grouping | None
    per: Per | None
    pins: list[Pin]
    conditions: list[str]
    period: Period | None
    """What the rows that go in cover."""
    has_extent: bool
    """Lines or polygons, which count for the area in which one of their points lies."""
    names: dict[str, dict[str, str]]
    """For the values that the selection names."""


def _without_totals(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.filter(~pl.col(IS_TOTAL).fill_null(False)) if frame.schema.get(IS_TOTAL) == pl.Boolean else frame


def _first(options: Sequence[T], *tests: Callable[[T], object]) -> T:
    return next((option for test in tests for option in options if test(option)), options[0])


@dataclass(frozen=True)
class _Planner:
    table: Browsed
    everything: pl.DataFrame
    rows: pl.DataFrame
    groupings: list[Grouping]
    pinning: Pinning

    def _is_unique(self, grouping: Grouping) -> bool:
        return grouping.is_as_stored and grouping.count == self.everything.height

    def lists_cases(self) -> bool:
        """Its rows are things or events, and not figures for areas or periods."""
        info = self.table.info
        if IS_TOTAL in info.names:
            return False
        if info.has_geometry:
            return True
        for days in (own.column for own in self.groupings if own.step == "day" and own.count >= _FEWEST_DAYS):
            assert days
            # A series has as many rows on one day as on another; events come as they come.
            counts = self.everything[days.name].dt.date().unique_counts().to_numpy()
            return bool(counts.std() > _UNEVEN * counts.mean())
        return False

    def measures(self) -> list[Column | None]:
        """The best first."""
        columns = measures_of(self.table.info, self.everything)
        are_flags = all(self.everything[own.name].cast(pl.Float64).is_in([0.0, 1.0]).all() for own in columns)
        if self.lists_cases() or are_flags:
            return [None, *columns]
        best = _first(columns, is_known_to_add_up, lambda own: own.adds_up is AddsUp.NEVER)
        has_figures = IS_TOTAL in self.table.info.names or any(
            own.kind != "column" and self._is_unique(own) for own in self.groupings
        )
        return [best, *(own for own in columns if own is not best), *([] if has_figures else [None])]

    def groupings_for(self, measure: Column | None) -> list[Grouping]:
        def is_sound(grouping: Grouping) -> bool:
            if measure is None:
                return not self._is_unique(grouping)
            spans_dates = grouping.column in self.pinning.series and not grouping.is_as_stored
            return not (spans_dates and measure.adds_up is AddsUp.STOCK)

        return [*filter(is_sound, self.groupings), WHOLE]

    def has_one_row_each(self, measure: Column | None, groupings: Sequence[Grouping]) -> bool:
        if not all(own.is_as_stored for own in groupings):
            return False
        _, rows = self.pinning.applied(self.everything, measure, groupings)
        return not rows.select(own.column.name for own in groupings if own.column).is_duplicated().any()

    def best_grouping(self, measure: Column | None, offered: list[Grouping]) -> Grouping:
        def is_series(own: Grouping) -> bool:
            return own.column in self.pinning.series and own.is_as_stored

        def is_category(own: Grouping) -> bool:
            if own.kind != "column" or not own.column or own.column.role is not Role.CATEGORY:
                return False
            cells = self.everything[own.column.name]
            are_links = cells.dtype == pl.String and cells.str.contains("://", literal=True).any()
            return cells.count() >= _MOSTLY * self.everything.height and not are_links

        def shows_values(own: Grouping) -> bool:
            must_not_add = measure is not None and not is_known_to_add_up(measure)
            return must_not_add and (own.kind != "column" or is_category(own)) and self.has_one_row_each(measure, [own])

        return _first(
            offered,
            lambda own: own.kind == "period" and own.column and own.column.is_stacking,
            shows_values,
            lambda own: own.areas == "bezirke" and own.count > MOST_SERIES / 2,
            is_series,
            lambda own: own.kind == "area" and own.column,
            lambda own: IS_TOTAL in self.everything and is_category(own) and self.has_one_row_each(measure, [own]),
            lambda own: is_category(own) and 2 < own.count <= _FEW_GROUPS and self._is_telling(own),
            lambda own: own.step == "month",
            is_category,
        )

    def _is_telling(self, grouping: Grouping) -> bool:
        """Words, rather than codes that nothing explains."""
        return grouping.column is not None and (self.everything[grouping.column.name].dtype == pl.String)


def _pers(by: Grouping, split: Grouping | None) -> list[Per]:
    """Residents are counted at one date, so they do not go with a series."""
    if not by.areas:
        return []
    has_residents = AREA_TABLES[by.areas].area.kind not in _WITHOUT_RESIDENTS
    is_dated = split is not None and split.kind == "period"
    return ["residents", "km2"] if has_residents and not is_dated else ["km2"]


def _period(table: Browsed, rows: pl.DataFrame, by: Grouping) -> Period | None:
    dating = [own for own in table.info.columns if own.time_unit in (*DATES, TimeUnit.YEAR, TimeUnit.YEAR_MONTH)]
    # The names of stacked sheets date them too, but are no dates.
    dating = [own for own in dating if not own.is_stacking or own.type.is_numeric]
    if not dating:
        return None
    column = by.column if by.column in dating else dating[0]
    assert column
    cells = rows[column.name].drop_nulls()
    cells = cells.filter(cells > 0) if cells.dtype.is_numeric() else cells
    length = 10 if column.time_unit in DATES else 4
    return Period(plain(cells.min())[:length], plain(cells.max())[:length]) if len(cells) else None


def plan(table: Browsed, question: Question) -> Plan:
    """What is offered goes by the whole table, so that it does not change with each filter."""
    info, stored = table.info, whole(table)
    everything = _without_totals(stored)
    pinning = Pinning(info, series_times(info, everything), question.pins)
    planner = _Planner(table, everything, _without_totals(selected(table)), groupings_of(info, everything), pinning)

    measures = planner.measures()
    measure = _first(measures, lambda own: (own.name if own else ROWS) == question.measure)
    groupings = planner.groupings_for(measure)
    by = next((own for own in groupings if own.id == question.by), None) or planner.best_grouping(measure, groupings)
    splits = [
        own
        for own in groupings
        if WHOLE not in (own, by) and own.count <= MOST_SERIES and own.column != by.column
        if not (own.areas and by.areas) and own.column
    ]
    split = next((own for own in splits if own.id == question.split), None)
    grouped = [by, split] if split else [by]
    pins, rows = pinning.applied(planner.rows, measure, grouped)
    ways = ways_for(measure, everything[measure.name] if measure else None, planner.has_one_row_each(measure, grouped))
    how = _first(ways, lambda own: own == question.how)
    pers = _pers(by, split) if is_amount(measure, how) else []

    chosen = [f"NOT {IS_TOTAL}"] if everything.height < stored.height else []
    chosen += [*conditions(table, stored), *([near_sql(table.selection.near)] if table.selection.near else [])]
    return Plan(
        offers=Offers(measures, ways, groupings, splits, pers),
        measure=measure,
        how=how,
        by=by,
        split=split,
        per=next((per for per in pers if per == question.per), None),
        pins=pins,
        conditions=[*chosen, *(sql for pin in pins for sql in pin.sql)],
        period=_period(table, rows, by),
        has_extent=info.has_geometry and bool(everything["area_m2"].count() or everything["length_m"].count()),
        names={name: table.names(stored[name]) for name in table.selection.where},
    )
