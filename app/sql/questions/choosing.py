"""Which measures and groupings are sound for a table, and which of them to show first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import polars as pl

from app.core.columns import AddsUp, Column, Role, ValueType
from app.core.table import IS_TOTAL, TableInfo
from app.sql.questions.groupings import WHOLE, Grouping
from app.sql.questions.measures import is_known_to_add_up, measures_of, newest_like
from app.sql.questions.pins import Pinning

T = TypeVar("T")

MOST_SERIES = 12
_FEW_GROUPS = 40
_FEWEST_DAYS, _UNEVEN = 20, 0.25
_MOSTLY = 0.8
_LINK = r"://|:/\w"


def first_that(options: Sequence[T], *tests: Callable[[T], object]) -> T:
    """The tests are tried in turn. If none is passed, the first option is taken."""
    return next((option for test in tests for option in options if test(option)), options[0])


@dataclass(frozen=True)
class Chooser:
    info: TableInfo
    everything: pl.DataFrame
    """All rows but the totals."""
    groupings: list[Grouping]
    pinning: Pinning

    def _is_unique(self, grouping: Grouping) -> bool:
        return grouping.is_as_stored and grouping.count == self.everything.height

    def _counts_people_in_areas(self) -> bool:
        """Blocks with their residents are not there to be counted themselves."""
        first = next((own for own in self.info.columns if own.role is Role.MEASURE), None)
        is_count = first is not None and first.adds_up is AddsUp.STOCK and first.type is ValueType.INTEGER
        return is_count and self.everything["area_m2"].count() > 0

    def lists_cases(self) -> bool:
        """Its rows are things or events, and not figures for areas or periods."""
        if IS_TOTAL in self.info.names:
            return False
        if self.info.has_geometry:
            return not self._counts_people_in_areas()
        for days in (own.column for own in self.groupings if own.step == "day" and own.count >= _FEWEST_DAYS):
            assert days
            # A series has as many rows on one day as on another; events come as they come.
            counts = self.everything[days.name].dt.date().unique_counts().to_numpy()
            return bool(counts.std() > _UNEVEN * counts.mean())
        return False

    def measures(self) -> list[Column | None]:
        """The best first."""
        columns = measures_of(self.info, self.everything)
        are_flags = all(self.everything[own.name].cast(pl.Float64).is_in([0.0, 1.0]).all() for own in columns)
        if self.lists_cases() or are_flags:
            return [None, *columns]
        best = newest_like(first_that(columns, is_known_to_add_up, lambda own: own.adds_up is AddsUp.NEVER), columns)
        has_figures = IS_TOTAL in self.info.names or any(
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
            are_links = cells.dtype == pl.String and cells.str.contains(_LINK).any()
            return cells.count() >= _MOSTLY * self.everything.height and not are_links

        def shows_values(own: Grouping) -> bool:
            must_not_add = measure is not None and not is_known_to_add_up(measure)
            return must_not_add and (own.kind != "column" or is_category(own)) and self.has_one_row_each(measure, [own])

        return first_that(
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
