"""The worker job that settles a question: what may be chosen, and the nearest sound choice to what was."""

from dataclasses import dataclass
from typing import Annotated, Literal

import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from app.berlin.area_tables import AREA_TABLES
from app.core.columns import AreaKind, Column, Role, TimeUnit
from app.core.table import IS_TOTAL, Period, TableInfo
from app.core.values import plain
from app.sql.questions.choosing import MOST_SERIES, Chooser, first_that
from app.sql.questions.evidence import with_evidence_of_cells
from app.sql.questions.groupings import DATES, WHOLE, Grouping, groupings_of
from app.sql.questions.measures import How, is_amount, ways_for
from app.sql.questions.pins import Pin, Pinning, series_times
from app.sql.selection import Browsed, Selection, conditions, near_sql, selected, whole

Per = Literal["residents", "km2"]
Counted = Literal["cases", "rows", "lines", "polygons"]

ROWS = "#rows"
"""The measure that counts rows."""
_NEARLY_ALL = 0.99
_LIES_WITHIN = {
    AreaKind.BEZIRK: (),
    AreaKind.POSTCODE: (),
    AreaKind.ORTSTEIL: (AreaKind.BEZIRK,),
    AreaKind.PROGNOSERAUM: (AreaKind.BEZIRK,),
    AreaKind.BEZIRKSREGION: (AreaKind.BEZIRK, AreaKind.PROGNOSERAUM),
    AreaKind.PLANUNGSRAUM: (AreaKind.BEZIRK, AreaKind.PROGNOSERAUM, AreaKind.BEZIRKSREGION),
}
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
    dating: Column | None
    period: Period | None
    """What the rows that go in cover, by the dating column."""
    counted: Counted
    """What a row is. Mere rows hold figures, and their number is seldom what a reader is after."""
    cuts_areas: bool
    """The selection takes only a part of the areas that are grouped by."""
    names: dict[str, dict[str, str]]
    """For the values that the selection names."""


def _without_totals(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.filter(~pl.col(IS_TOTAL).fill_null(False)) if frame.schema.get(IS_TOTAL) == pl.Boolean else frame


def _cuts_areas(selection: Selection, info: TableInfo, by: Grouping) -> bool:
    """What lies in a part of an area cannot be divided by the residents or the size of all of it."""
    grouped = AREA_TABLES[by.areas].area

    def cuts(column: Column) -> bool:
        if not column.area:
            return column.role is Role.COORDINATE
        within = _LIES_WITHIN[grouped.kind]
        return column.area != grouped and not (
            column.area.kind in within and column.area.edition in (None, grouped.edition)
        )

    return selection.near is not None or any(cuts(column) for column in info.columns if column.name in selection.where)


def _pers(by: Grouping, split: Grouping | None) -> list[Per]:
    """Residents are counted at one date, so they do not go with a series."""
    has_residents = AREA_TABLES[by.areas].area.kind not in _WITHOUT_RESIDENTS
    is_dated = split is not None and split.kind == "period"
    return ["residents", "km2"] if has_residents and not is_dated else ["km2"]


def _dating(info: TableInfo, everything: pl.DataFrame, by: Grouping) -> Column | None:
    """The column that dates the rows. A year of construction that only some rows have does not."""
    times = [own for own in info.columns if own.time_unit in (*DATES, TimeUnit.YEAR, TimeUnit.YEAR_MONTH)]
    # The names of stacked sheets date them too, but are no dates.
    times = [own for own in times if not own.is_stacking or own.type.is_numeric]
    filled = (own for own in times if everything[own.name].count() >= _NEARLY_ALL * everything.height)
    return by.column if by.column in times else next(filled, None)


def _period(column: Column, rows: pl.DataFrame) -> Period | None:
    cells = rows[column.name].drop_nulls()
    cells = cells.filter(cells > 0) if cells.dtype.is_numeric() else cells
    length = 10 if column.time_unit in DATES else 4
    return Period(plain(cells.min())[:length], plain(cells.max())[:length]) if len(cells) else None


def _counted(chooser: Chooser) -> Counted:
    if chooser.info.has_geometry and chooser.everything["area_m2"].count():
        return "polygons"
    if chooser.info.has_geometry and chooser.everything["length_m"].count():
        return "lines"
    return "cases" if chooser.measures()[0] is None else "rows"


def _splits(groupings: list[Grouping], by: Grouping) -> list[Grouping]:
    return [
        own
        for own in groupings
        if WHOLE not in (own, by) and own.count <= MOST_SERIES and own.column != by.column
        if not (own.areas and by.areas) and own.column
    ]


def plan(table: Browsed, question: Question) -> Plan:
    """What is offered goes by the whole table, so that it does not change with each filter."""
    stored, selection = whole(table), table.selection
    everything = _without_totals(stored)
    info = with_evidence_of_cells(table.info, everything)
    pinning = Pinning(info, series_times(info, everything), question.pins)
    chooser = Chooser(info, everything, groupings_of(info, everything), pinning)

    measures = chooser.measures()
    measure = first_that(measures, lambda own: (own.name if own else ROWS) == question.measure)
    groupings = chooser.groupings_for(measure)
    by = next((own for own in groupings if own.id == question.by), None) or chooser.best_grouping(measure, groupings)
    splits = _splits(groupings, by)
    split = next((own for own in splits if own.id == question.split), None)
    grouped = [by, split] if split else [by]
    pins, rows = pinning.applied(_without_totals(selected(table)), measure, grouped)
    ways = ways_for(measure, info, everything, chooser.has_one_row_each(measure, grouped))
    how = first_that(ways, lambda own: own == question.how)
    cuts_areas = bool(by.areas) and _cuts_areas(selection, info, by)
    pers = _pers(by, split) if by.areas and is_amount(measure, how) and not cuts_areas else []
    dating = _dating(info, everything, by)

    chosen = [f"NOT {IS_TOTAL}"] if everything.height < stored.height else []
    chosen += [*conditions(table, stored), *([near_sql(selection.near)] if selection.near else [])]
    return Plan(
        offers=Offers(measures, ways, groupings, splits, pers),
        measure=measure,
        how=how,
        by=by,
        split=split,
        per=next((per for per in pers if per == question.per), None),
        pins=pins,
        conditions=[*chosen, *(sql for pin in pins for sql in pin.sql)],
        dating=dating,
        period=_period(dating, rows) if dating else None,
        counted=_counted(chooser),
        cuts_areas=cuts_areas,
        names={name: table.names(stored[name]) for name in selection.where},
    )
