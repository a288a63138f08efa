"""Worker jobs that look at a stored table: its filtered rows, a page of them, its profile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any

import polars as pl
import shapely

from app.cache.files import CachedFile
from app.core.columns import ValueType
from app.core.failures import Invalid
from app.core.filters import Value, Where, column_named, literal
from app.core.messages import Text, listed, say, sentences
from app.core.remarks import Remark, warning
from app.core.spelling import nearest, shorten
from app.core.values import plain
from app.geo.crs import Box
from app.geo.shapes import shapes_of
from app.readers.meaning.roles import value_type
from app.tables.frames import frame_of

_COMMONEST = 5
_FEW_VALUES = 12
_LONGEST_CELL = 20_000
_GEOMETRY_CHARS = 60


@dataclass(frozen=True)
class View:
    file: CachedFile
    where: Where = field(default_factory=dict)
    bbox: Box | None = None
    former_names: Mapping[str, str] = field(default_factory=dict)

    def column_named(self, name: str, frame: pl.DataFrame) -> str:
        return column_named(self.former_names.get(name.lower(), name), frame.columns)


@dataclass(frozen=True)
class Rows:
    """Some rows of a table or a result, as plain values."""

    total: int
    columns: dict[str, ValueType]
    rows: list[tuple[Any, ...]]
    remarks: list[Remark]


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    gaps: int
    distinct: int
    least: Any
    most: Any
    mean: float | None
    commonest: list[tuple[Any, int]]

    @property
    def span(self) -> Text:
        return "" if self.least is None else say("span", least=plain(self.least), most=plain(self.most))

    @property
    def commonest_text(self) -> str:
        return ", ".join(f"{shorten(plain(value), 50)} ({count})" for value, count in self.commonest)


@dataclass(frozen=True)
class Profile:
    total: int
    total_rows: int
    columns: list[ColumnProfile]
    remarks: list[Remark]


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
    kind = value_type(column.dtype)
    try:
        matches: pl.Series = column == readers.get(kind, float)(text)
    except (ValueError, TypeError):
        example = column.drop_nulls().head(1).cast(pl.String)
        raise Invalid(
            "value-of-wrong-type",
            name=column.name,
            type=say("value-type", type=kind.value),
            example=listed(example),
            value=text,
        ) from None
    return matches


def select(view: View) -> tuple[pl.DataFrame, list[Remark]]:
    """The view's rows, and a warning for each value in `where` that no row has."""
    whole = frame_of(view.file)
    frame, warnings = whole, []
    conditions = []
    for name, values in view.where.items():
        column = whole[view.column_named(name, whole)]
        masks = [_matches(column, value) for value in values]
        conditions.append(pl.any_horizontal(mask.alias(str(at)) for at, mask in enumerate(masks)))
        for value in (value for value, mask in zip(values, masks, strict=True) if not mask.any()):
            close = nearest(literal(value), column.drop_nulls().unique().head(20_000).cast(pl.String))
            advice = sentences(say("nearest-values", values=listed(close)) if close else None)
            warnings.append(warning("no-row-has-value", name=column.name, value=literal(value), advice=advice))
    if conditions:
        frame = frame.filter(conditions)
    if view.bbox:
        frame = frame.filter(pl.Series(shapely.intersects(shapes_of(frame), shapely.box(*view.bbox)), dtype=pl.Boolean))
    return frame, warnings


def plain_rows(frame: pl.DataFrame, total: int, warnings: list[Remark]) -> Rows:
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
    return Rows(total, {name: value_type(dtype) for name, dtype in frame.schema.items()}, rows, warnings)


def page(view: View, columns: Sequence[str] | None, offset: int, limit: int) -> Rows:
    frame, warnings = select(view)
    shown = frame.slice(min(offset, frame.height), limit)
    if columns:
        shown = shown.select(*dict.fromkeys(view.column_named(name, frame) for name in columns))
    return plain_rows(shown, frame.height, warnings)


def _rounded(mean: float) -> float:
    return round(mean, 4) if abs(mean) >= 1 else float(f"{mean:.4g}")


def _column_profile(column: pl.Series) -> ColumnProfile:
    present, kind = column.drop_nulls().rename("value"), value_type(column.dtype)
    distinct, commonest = present.n_unique(), []
    is_geometry = column.name == "geometry_coordinates"
    if not is_geometry and (kind in ("text", "boolean") or distinct <= _FEW_VALUES):
        counts = present.value_counts().sort("count", "value", descending=[True, False])
        counts = counts.head(_FEW_VALUES if distinct <= _FEW_VALUES else _COMMONEST)
        commonest = plain_rows(counts, 0, []).rows
    ranged = kind not in ("text", "boolean")
    return ColumnProfile(
        name=column.name,
        gaps=column.null_count(),
        distinct=distinct,
        least=present.min() if ranged else None,
        most=present.max() if ranged else None,
        mean=_rounded(float(present.to_numpy().mean())) if column.dtype.is_numeric() and len(present) else None,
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
