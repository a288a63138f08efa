"""Worker jobs that look at a stored table: its filtered rows, a page of them, its profile."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any

import polars as pl
import shapely

from app.cache.files import CachedFile
from app.core.failures import Invalid
from app.core.filters import Value, Where, column_named, literal
from app.core.spelling import listing, nearest
from app.geo.crs import Box
from app.geo.shapes import shapes_of
from app.tables.parquet import frame_of, type_name

_COMMONEST = 5
_FEW_VALUES = 12
_LONGEST_CELL = 20_000
_GEOMETRY_CHARS = 60


@dataclass(frozen=True)
class View:
    file: CachedFile
    where: Where = field(default_factory=dict)
    bbox: Box | None = None


@dataclass(frozen=True)
class Rows:
    """Some rows of a table or a result, as plain values."""

    total: int
    columns: dict[str, str]
    rows: list[tuple[Any, ...]]
    warnings: list[str]


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    type: str
    gaps: int
    distinct: int
    least: Any
    most: Any
    mean: float | None
    commonest: list[tuple[Any, int]]


@dataclass(frozen=True)
class Profile:
    total: int
    total_rows: int
    columns: list[ColumnProfile]
    warnings: list[str]


def _matches(column: pl.Series, value: Value) -> pl.Series:
    if value is None:
        return column.is_null()
    text = literal(value)
    if column.dtype == pl.String:
        # The number 1 means the key "01".
        return column.str.contains(f"^0*{text}$") if type(value) is int else column == text
    readers: dict[str, Any] = {
        "date": date.fromisoformat,
        "timestamp": datetime.fromisoformat,
        "time": time.fromisoformat,
        "boolean": lambda word: bool(("false", "true").index(word.lower())),
    }
    kind = type_name(column.dtype)
    try:
        matches: pl.Series = column == readers.get(kind, float)(text)
    except (ValueError, TypeError):
        example = column.drop_nulls().head(1).cast(pl.String)
        raise Invalid(f'"{column.name}" is of type {kind}, such as {listing(example)}; "{text}" is not.') from None
    return matches


def select(view: View) -> tuple[pl.DataFrame, list[str]]:
    """The view's rows, and a warning for each value in `where` that no row has."""
    whole = frame_of(view.file)
    frame, warnings = whole, []
    conditions = []
    for name, values in view.where.items():
        column = whole[column_named(name, whole.columns)]
        masks = [_matches(column, value) for value in values]
        conditions.append(pl.any_horizontal(mask.alias(str(at)) for at, mask in enumerate(masks)))
        for value in (value for value, mask in zip(values, masks, strict=True) if not mask.any()):
            close = nearest(literal(value), column.drop_nulls().unique().head(20_000).cast(pl.String))
            warnings.append(
                f'No row has "{column.name}" = "{value}".'
                + (f" The nearest values are {listing(close)}." if close else "")
            )
    if conditions:
        frame = frame.filter(conditions)
    if view.bbox:
        frame = frame.filter(pl.Series(shapely.intersects(shapes_of(frame), shapely.box(*view.bbox)), dtype=pl.Boolean))
    return frame, warnings


def plain_rows(frame: pl.DataFrame, total: int, warnings: list[str]) -> Rows:
    def capped(name: str) -> pl.Expr:
        length = _GEOMETRY_CHARS if name == "geometry_coordinates" else _LONGEST_CELL
        text = pl.col(name)
        return pl.when(text.str.len_chars() > length).then(text.str.head(length) + "…").otherwise(text)

    long = [
        c.name
        for c in frame
        if c.dtype == pl.String and (c.name == "geometry_coordinates" or c.estimated_size() > _LONGEST_CELL)
    ]
    rows = frame.with_columns(map(capped, long)).rows() if long else frame.rows()
    return Rows(total, {name: type_name(dtype) for name, dtype in frame.schema.items()}, rows, warnings)


def page(view: View, columns: Sequence[str] | None, offset: int, limit: int) -> Rows:
    frame, warnings = select(view)
    shown = frame.slice(min(offset, frame.height), limit)
    if columns:
        shown = shown.select(*dict.fromkeys(column_named(name, frame.columns) for name in columns))
    return plain_rows(shown, frame.height, warnings)


def _column_profile(column: pl.Series) -> ColumnProfile:
    present, kind = column.drop_nulls().rename("value"), type_name(column.dtype)
    distinct, commonest = present.n_unique(), []
    is_geometry = column.name == "geometry_coordinates"
    if not is_geometry and (kind in ("text", "boolean") or distinct <= _FEW_VALUES):
        counts = present.value_counts().sort("count", "value", descending=[True, False])
        counts = counts.head(_FEW_VALUES if distinct <= _FEW_VALUES else _COMMONEST)
        commonest = plain_rows(counts, 0, []).rows
    ranged = kind not in ("text", "boolean")
    return ColumnProfile(
        name=column.name,
        type=kind,
        gaps=column.null_count(),
        distinct=distinct,
        least=present.min() if ranged else None,
        most=present.max() if ranged else None,
        mean=float(present.to_numpy().mean()) if column.dtype.is_numeric() and len(present) else None,
        commonest=[(value, count) for value, count in commonest],
    )


def total_marks(frame: pl.DataFrame) -> pl.Series | None:
    return (
        frame["is_total"].fill_null(False)
        if frame.schema.get("is_total") == pl.Boolean and frame["is_total"].any()
        else None
    )


def profile(view: View) -> Profile:
    """Total rows would spoil every range and mean, so they are only counted."""
    frame, warnings = select(view)
    totals = total_marks(frame)
    data = frame if totals is None else frame.filter(~totals)
    columns = [_column_profile(frame[column.name] if column.name == "is_total" else column) for column in data]
    return Profile(frame.height, frame.height - data.height, columns, warnings)
