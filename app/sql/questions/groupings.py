"""What a table can be grouped by: its columns, periods of its dates, and the areas that its keys or places allow."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import polars as pl

from app.berlin.area_tables import AREA_COUNTS, TABLE_OF_AREA
from app.berlin.districts import district_id
from app.berlin.lor import LEVELS
from app.core.columns import Area, AreaKind, Column, Edition, Role, TimeUnit
from app.core.table import TableInfo
from app.sql.engine import quoted
from app.sql.questions.measures import looks_like_a_code

DATES = (TimeUnit.DAY, TimeUnit.MOMENT)
_DIGITS = {kind: digits for digits, kind in LEVELS.items()}
_BY_PLACE = ("ortsteile", "postleitzahlen")
_STEPS: dict[Literal["1y", "1mo", "1d"], tuple[str, str]] = {
    "1mo": ("month", "date_trunc('month', {})::DATE"),
    "1y": ("year", "year({})"),
    "1d": ("day", "{}::DATE"),
}
_MOST_PERIODS, _MOST_NAMED_PERIODS = 10_000, 200
_BERLIN_M2, _SHAPES_PER_AREA = 891e6, 4


@dataclass(frozen=True)
class Grouping:
    id: str
    kind: Literal["area", "period", "column", "none"]
    sql: str = ""
    column: Column | None = None
    """None for an area that is found by each row's place."""
    count: int = 1
    """Of its groups."""
    is_as_stored: bool = False
    """Each value of the column is a group of its own."""
    areas: str = ""
    """The built-in table of its areas."""
    step: str = ""
    order: tuple[str, ...] = ()
    """Of periods that have names, such as months, which the alphabet would jumble."""

    @property
    def is_by_place(self) -> bool:
        return bool(self.areas) and (self.column is None or self.column.is_helper)


WHOLE = Grouping("none", "none")


def _levels(column: Column, cells: pl.Series) -> Iterator[Grouping]:
    assert column.area
    name, area, keys = quoted(column.name), column.area, cells.drop_nulls().unique()

    def level(own: Area, sql: str, count: int) -> Grouping:
        table = TABLE_OF_AREA[own]
        return Grouping(f"area:{table}", "area", sql, column, count, own == area and count == len(keys), table)

    if area.kind is AreaKind.BEZIRK:
        # Bodies of the whole city are listed beside the districts, and must not become one nameless group.
        if all(districts := [district_id(key) for key in keys]):
            yield level(area, f"bezirk_id({name})", len(set(districts)))
        return
    if area.kind is not AreaKind.POSTCODE:
        yield level(Area(AreaKind.BEZIRK), f"left({name}, 2)", keys.str.head(2).n_unique())
    for kind, digits in _DIGITS.items():
        if area.edition and digits < _DIGITS[area.kind]:
            yield level(Area(kind, area.edition), f"left({name}, {digits})", keys.str.head(digits).n_unique())
    if area in TABLE_OF_AREA:
        yield level(area, name, len(keys))


def _shapes_fit(frame: pl.DataFrame, areas: str) -> bool:
    """A polygon that is about as large as the areas lies in no single one of them."""
    usual = frame["area_m2"].median()
    return not isinstance(usual, float) or usual < _BERLIN_M2 / AREA_COUNTS[areas] / _SHAPES_PER_AREA


def _areas(info: TableInfo, frame: pl.DataFrame) -> list[Grouping]:
    def trust(column: Column) -> tuple[bool, ...]:
        """A row's own word on its district comes first, then its place, then other keys; the present LOR first."""
        assert column.area
        is_district = column.area.kind is AreaKind.BEZIRK
        return not is_district, column.is_helper == is_district, column.area.edition is Edition.LOR_2019

    keyed = [c for c in info.columns if c.area and frame[c.name].dtype == pl.String and frame[c.name].count()]
    found: dict[str, Grouping] = {}
    for column in sorted(keyed, key=trust):
        for grouping in _levels(column, frame[column.name]):
            found.setdefault(grouping.areas, grouping)
    if info.has_geometry and frame["lon"].count() > 1:
        for table in _BY_PLACE:
            own = Grouping(f"area:{table}", "area", "a.area_key", None, AREA_COUNTS[table], areas=table)
            found.setdefault(table, own)
    fitting = (own for own in found.values() if not own.is_by_place or _shapes_fit(frame, own.areas))
    return sorted(fitting, key=lambda own: ("_" in own.areas, AREA_COUNTS[own.areas]))


def _file_order(cells: pl.Series) -> tuple[str, ...]:
    if cells.dtype != pl.String or cells.str.contains(r"^\d{4}([-/]\d+)*$").all():
        return ()
    names = cells.drop_nulls().unique(maintain_order=True)
    return tuple(names) if len(names) <= _MOST_NAMED_PERIODS else ()


def _periods(column: Column, cells: pl.Series) -> Iterator[Grouping]:
    name, distinct = quoted(column.name), cells.drop_nulls().n_unique()
    if column.time_unit not in DATES:
        if cells.dtype != pl.Time:
            yield Grouping(f"column:{column.name}", "period", name, column, distinct, True, order=_file_order(cells))
        return
    counts = set()
    for interval, (step, sql) in _STEPS.items():
        count = cells.drop_nulls().dt.truncate(interval).n_unique()
        if count not in counts and count <= _MOST_PERIODS:
            yield Grouping(
                f"{step}:{column.name}", "period", sql.format(name), column, count, count == distinct, step=step
            )
        counts.add(count)


def groupings_of(info: TableInfo, frame: pl.DataFrame) -> list[Grouping]:
    found = _areas(info, frame)
    for column in info.columns:
        cells = frame[column.name]
        names_more_than_areas = column.area == Area(AreaKind.BEZIRK) and not any(_levels(column, cells))
        is_code = column.role is Role.MEASURE and looks_like_a_code(column, cells)
        if column.is_helper or (column.area and not names_more_than_areas):
            continue
        if column.role is Role.TIME:
            found += _periods(column, cells)
        elif column.role in (Role.CATEGORY, Role.KEY) or is_code:
            count = cells.drop_nulls().n_unique()
            found.append(Grouping(f"column:{column.name}", "column", quoted(column.name), column, count, True))
    return [grouping for grouping in found if grouping.count > 1]
