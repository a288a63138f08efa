"""A table as a file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import polars as pl

from app.cache.files import CachedFile, Entry
from app.core.failures import Invalid, TooLarge
from app.core.remarks import Remark, warning
from app.geo.shapes import geojson_geometry
from app.tables.csv_files import TIME, TIMESTAMP, csv_bytes, german_excel_csv_bytes
from app.tables.frames import parquet_bytes
from app.tables.views import View, select
from app.tables.workbooks import About, workbook_bytes

Format = Literal["csv", "json", "geojson", "xlsx", "parquet"]
FileFormat = Literal[Format, "excel.csv"]
"""The page also offers CSV as German Excel reads it."""

MIME_TYPES: dict[str, str] = {
    "csv": "text/csv",
    "excel.csv": "text/csv",
    "json": "application/json",
    "geojson": "application/geo+json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}
TEXT_FORMATS = ("csv", "json", "geojson")
_GEOMETRY = ("geometry_type", "geometry_coordinates")
_EXCEL_ROWS = 1_048_575
_EXCEL_CELL_CHARS = 32_767


@dataclass(frozen=True)
class Inline:
    total: int
    remarks: list[Remark]
    text: str | None = None
    rows: int = 0


def _with_iso_times(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.col(pl.Datetime).dt.to_string(TIMESTAMP), pl.col(pl.Time).dt.to_string(TIME))


def _geojson(frame: pl.DataFrame) -> bytes:
    has_id = "feature_id" in frame
    properties = pl.exclude(*_GEOMETRY, "feature_id")
    features = _with_iso_times(frame).select(
        pl.concat_str(
            pl.lit('{"type":"Feature",'),
            pl.struct(id="feature_id").struct.json_encode().str.slice(1).str.head(-1) + "," if has_id else pl.lit(""),
            pl.lit('"geometry":'),
            geojson_geometry().fill_null("null"),
            pl.lit(',"properties":'),
            pl.struct(properties).struct.json_encode() if frame.width > len(_GEOMETRY) + has_id else pl.lit("{}"),
            pl.lit("}"),
        ).str.join(",\n")
    )
    return b'{"type":"FeatureCollection","features":[\n' + features.item().encode() + b"\n]}"  # type: ignore[no-any-return]


def fit_for(frame: pl.DataFrame, format: FileFormat) -> tuple[pl.DataFrame, list[Remark]]:
    """The frame as the format can hold it, and what that costs; or a refusal."""
    if format == "geojson" and any(frame.schema.get(name) != pl.String for name in _GEOMETRY):
        raise Invalid("geojson-needs-geometry")
    if format not in ("xlsx", "excel.csv"):
        return frame, []
    too_long = [c.name for c in frame if c.dtype == pl.String and (c.str.len_chars() > _EXCEL_CELL_CHARS).any()]
    if frame.height > _EXCEL_ROWS or set(too_long) - set(_GEOMETRY):
        raise TooLarge("too-large-for-excel", rows=_EXCEL_ROWS, characters=_EXCEL_CELL_CHARS)
    return frame.drop(too_long), [warning("outlines-left-out")] if too_long else []


def file_bytes(frame: pl.DataFrame, format: FileFormat, about: About | None = None) -> bytes:
    frame, losses = fit_for(frame, format)
    if format == "xlsx":
        return workbook_bytes(frame, replace(about, remarks=[*losses, *about.remarks]) if about else About())
    if format == "json":
        return _with_iso_times(frame).write_json().encode()
    writers = {"csv": csv_bytes, "excel.csv": german_excel_csv_bytes, "geojson": _geojson, "parquet": parquet_bytes}
    return writers[format](frame)


def store_export(view: View, format: FileFormat, about: About, folder: Path) -> Entry:
    return Entry(file=CachedFile.write(folder / "export", file_bytes(select(view)[0], format, about)))


def inline(view: View, format: FileFormat, most_bytes: int, most_rows: int | None, may_cut: bool) -> Inline:
    """The file as text if it fits `most_bytes`; with `may_cut`, else as many whole rows as fit."""
    frame, warnings = select(view)
    frame, losses = fit_for(frame, format)
    warnings += losses
    # Every cell takes a character at least, so a large table is known not to fit without writing it.
    rows = min(frame.height, most_rows or frame.height, most_bytes // max(1, frame.width))
    while format in TEXT_FORMATS and most_bytes and (may_cut or rows == frame.height):
        data = file_bytes(frame.head(rows), format)
        if len(data) <= most_bytes:
            return Inline(frame.height, warnings, data.decode(), rows)
        if not rows:
            break
        rows = min(rows - 1, int(rows * most_bytes / len(data) * 0.98))
    return Inline(frame.height, warnings)
