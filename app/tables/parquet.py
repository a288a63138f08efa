"""Worker jobs that make a table's Parquet file, and the entry that describes it."""

import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl
from cachetools import LRUCache, cached

from app.cache.files import CachedFile, Entry
from app.core.failures import Failure, Unreadable
from app.geo.shapes import containing, shapes_of
from app.readers.choice import stack
from app.readers.meanings import POPULATION_NOTE, column_meanings, is_population_table, key_edition
from app.readers.parsed import Parsed, ReadOptions, Remarks
from app.readers.read import read_table
from app.wfs.pages import Expectation, Page, join_pages

_HELD_BYTES = 150_000_000


class StoredTable(Entry):
    name: str
    format: str
    rows: int
    columns: dict[str, str]
    meanings: dict[str, str]
    remarks: Remarks
    tables: list[tuple[str, str]]
    has_geometry: bool
    sample_of: int | None = None
    """If these rows are only one page of a WFS layer: how many features it has."""


def type_name(dtype: pl.DataType) -> str:
    if dtype.is_numeric():
        return "integer" if dtype.is_integer() else "number"
    return {"Date": "date", "Datetime": "timestamp", "Time": "time", "Boolean": "boolean"}.get(
        type(dtype).__name__, "text"
    )


def parquet_bytes(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_parquet(buffer, compression="snappy")
    return buffer.getvalue()


@cached(LRUCache(_HELD_BYTES, getsizeof=lambda frame: frame.estimated_size() + 100_000))
def frame_of(file: CachedFile) -> pl.DataFrame:
    return pl.read_parquet(file.read()).rechunk()


def store(parsed: Parsed, folder: Path) -> StoredTable:
    frame, notes = parsed.frame, parsed.remarks.notes
    meanings = column_meanings(frame)
    if is_population_table(frame):
        notes.append(POPULATION_NOTE)
    keys = (frame[name] for name, meaning in meanings.items() if "key, LOR" in meaning)
    notes += [f'"{key.name}" holds {found[0]} keys of the {found[1]}.' for key in keys if (found := key_edition(key))]
    parsed.remarks.notes = list(dict.fromkeys(notes))
    return StoredTable(
        file=CachedFile.write(folder / "table", parquet_bytes(frame)),
        name=parsed.name,
        format=parsed.format,
        rows=frame.height,
        columns={name: type_name(dtype) for name, dtype in frame.schema.items()},
        meanings=meanings,
        remarks=parsed.remarks,
        tables=parsed.tables,
        has_geometry={"geometry_type", "geometry_coordinates", "lon", "lat", "geo_plr_id"} <= set(frame.columns),
    )


def store_file(source: CachedFile, table: str | None, options: ReadOptions, folder: Path) -> StoredTable:
    data = source.read()
    try:
        parsed = read_table(data, table, options)
    except (Failure, MemoryError, OSError):
        raise
    except Exception as error:
        raise Unreadable(f"The file has a form that this server cannot read ({type(error).__name__}).") from error
    return store(parsed, folder)


def store_pages(pages: Sequence[Page], expected: Expectation, folder: Path) -> StoredTable:
    return store(join_pages(pages, expected), folder)


def store_stack(tables: Sequence[StoredTable], folder: Path) -> StoredTable:
    return store(
        stack([Parsed(frame_of(table.file), table.remarks, table.format, table.name) for table in tables]), folder
    )


def store_located(table: CachedFile, districts: CachedFile, planning_areas: CachedFile, folder: Path) -> Entry:
    """The table with the district and the Planungsraum of each row."""
    frame = pl.read_parquet(table.read())
    for column, file in (("geo_bezirk_id", districts), ("geo_plr_id", planning_areas)):
        areas = frame_of(file)
        frame = frame.with_columns(containing(frame, shapes_of(areas), areas[:, 0]).alias(column))
    return Entry(file=CachedFile.write(folder / "located", parquet_bytes(frame)))


def warm_up() -> None:
    """Pay for first uses, such as compiling patterns, before the first real file comes."""
    read_table(
        b"Bezirk;Datum;Wert\nMitte;01.02.2024;1.234,5\nPankow;02.02.2024;3\nSumme;;1.237,5\n",
        None,
        ReadOptions(),
    )
