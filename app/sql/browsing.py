"""Worker jobs on a selection of a table's rows: a page of them, a column's values, a file."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from app.cache.files import CachedFile, Entry
from app.core.columns import Column
from app.core.table import IS_TOTAL
from app.core.values import plain
from app.geo.nearness import DISTANCE, within
from app.sql.selection import ROW, Browsed, Near, selected, whole
from app.tables.export import FileFormat, file_bytes, fit_for
from app.tables.views import Rows, plain_rows
from app.tables.workbooks import About

_MOST_VALUES = 50
_MOST_PICKED = 5

Names = dict[str, dict[str, str]]
"""By column, the names that are shown for its keys and codes."""


@dataclass(frozen=True)
class Page:
    columns: tuple[Column, ...]
    rows: Rows
    offset: int
    """That of the last page, if the one that was asked for is past the end."""
    unfiltered: int
    names: Names
    distances: list[float] | None


@dataclass(frozen=True)
class Facet:
    values: list[tuple[str | None, str, int]]
    """Value, name and count, the commonest first; those that are chosen are always among them."""
    distinct: int
    least: Any
    most: Any


def _shown(cells: pl.Series, names: dict[str, str]) -> pl.Series:
    return cells.cast(pl.String).replace(names) if names else cells


def _ordered(table: Browsed, frame: pl.DataFrame) -> pl.DataFrame:
    """Totals go last, where they cannot pass for the top of a ranking."""
    if not (order := table.selection.order):
        return frame.sort(DISTANCE, maintain_order=True) if DISTANCE in frame else frame
    key = _shown(frame[order], table.names(frame[order]))
    if key.dtype == pl.String:
        numbers = key.cast(pl.Float64, strict=False)
        # So that Ä stands beside A, and 9 before 10.
        letters = key.str.to_lowercase().str.normalize("NFKD").str.replace_all(r"\p{M}", "")
        key = numbers if numbers.null_count() == key.null_count() else letters
    is_total = pl.col(IS_TOTAL).fill_null(False) if frame.schema.get(IS_TOTAL) == pl.Boolean else pl.col(ROW) < 0
    return frame.sort(
        is_total, key, descending=[False, table.selection.descending], nulls_last=True, maintain_order=True
    )


def _page(table: Browsed, frame: pl.DataFrame, offset: int, limit: int) -> Page:
    offset = offset if offset < frame.height else max(0, frame.height - 1) // limit * limit
    shown, everything = frame.slice(offset, limit), whole(table)
    named = (pl.concat([shown[name], _chosen(table, everything[name])]) for name in everything.columns)
    return Page(
        columns=table.info.columns,
        rows=plain_rows(shown.select(everything.columns), frame.height, []),
        offset=offset,
        unfiltered=everything.height,
        names={cells.name: names for cells in named if (names := table.names(cells))},
        distances=shown[DISTANCE].round().to_list() if DISTANCE in shown else None,
    )


def _chosen(table: Browsed, cells: pl.Series) -> pl.Series:
    condition = table.selection.where.get(cells.name)
    is_named = condition and (cells.dtype == pl.String or cells.dtype.is_integer())
    values = condition.values if condition and is_named else []
    return pl.Series(cells.name, values, pl.String).cast(cells.dtype, strict=False) if values else cells.clear()


def page(table: Browsed, offset: int, limit: int) -> Page:
    return _page(table, _ordered(table, selected(table)), offset, limit)


def picked(table: Browsed, spot: Near) -> Page:
    """The rows at a spot on the map. Of those within reach, only the nearest, which may share their place."""
    frame = within(selected(table), spot.lon, spot.lat, spot.metres)
    nearest = frame.filter(pl.col(DISTANCE) <= pl.col(DISTANCE).min() + 0.01).sort("area_m2", maintain_order=True)
    return _page(table, nearest.drop(DISTANCE), 0, _MOST_PICKED)


def facet(table: Browsed, name: str, find: str) -> Facet:
    """Counted under all conditions but the column's own, so that a second value can be added."""
    others = {other: own for other, own in table.selection.where.items() if other != name}
    cells = selected(replace(table, selection=table.selection.model_copy(update={"where": others})))[name]
    cells = cells.dt.date() if cells.dtype == pl.Datetime else cells
    names, condition = table.names(whole(table)[name]), table.selection.where.get(name)
    counts = cells.rename("value").value_counts().sort("count", "value", descending=[True, False], nulls_last=True)
    text = pl.concat_str(pl.col("value").cast(pl.String), pl.lit(_shown(counts["value"], names)).cast(pl.String))
    matching = counts.filter(text.str.to_lowercase().str.contains(find.lower(), literal=True)) if find else counts

    def listed(rows: pl.DataFrame) -> dict[str | None, int]:
        return {None if value is None else plain(value): count for value, count in rows.rows()}

    shown = listed(matching.head(_MOST_VALUES))
    if missing := [value for value in (condition.values if condition else ()) if value not in shown]:
        known = listed(counts)
        shown = {value: known.get(value, 0) for value in missing} | shown
    is_ranged = cells.dtype != pl.String and cells.dtype != pl.Boolean
    return Facet(
        values=[(value, names.get(value or "", ""), count) for value, count in shown.items()],
        distinct=matching.height,
        least=cells.min() if is_ranged else None,
        most=cells.max() if is_ranged else None,
    )


class Written(Entry, frozen=True):
    lacks_outlines: bool = False


def with_names(frame: pl.DataFrame, names: Callable[[pl.Series], dict[str, str]]) -> pl.DataFrame:
    """After each column of keys or codes, one of their names."""
    columns = []
    for cells in frame:
        columns.append(cells)
        if (own := names(cells)) and (name := f"{cells.name} (Name)") not in frame:
            columns.append(cells.cast(pl.String).replace_strict(own, default=None).rename(name))
    return pl.DataFrame(columns)


def written(frame: pl.DataFrame, format: FileFormat, about: About, folder: Path) -> Written:
    file = CachedFile.write(folder / "export", file_bytes(frame, format, about))
    return Written(file=file, lacks_outlines=bool(fit_for(frame, format)[1]))


def store_selection(table: Browsed, format: FileFormat, about: About, folder: Path) -> Written:
    frame = _ordered(table, selected(table)).drop(ROW)
    if DISTANCE in frame:
        name = "distance_m" if "distance_m" not in frame else DISTANCE
        frame = frame.with_columns(pl.col(DISTANCE).round()).rename({DISTANCE: name})
    return written(with_names(frame, table.names), format, about, folder)
