"""Worker jobs that make a table's Parquet file, and the entry that describes it.

The server loads this module to name the jobs. So that it starts sooner, only they load the readers.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from app.cache.files import CachedFile, Entry
from app.core.failures import Failure, Unreadable
from app.core.table import TableInfo
from app.readers.documents import explains
from app.readers.meaning.describe import as_parsed, describe
from app.readers.meaning.legends import state_legend
from app.readers.parsed import Parsed, ReadOptions
from app.readers.stacking import stack
from app.tables.frames import frame_of, parquet_bytes
from app.wfs.pages import Expectation, Page, join_pages

_WORKBOOKS = ("XLSX", "XLS", "ODS")


class StoredTable(Entry, frozen=True):
    info: TableInfo
    sample_of: int | None = None
    """If these rows are only one page of a WFS layer: how many features it has."""

    def with_info(self, **changes: Any) -> "StoredTable":
        return self.model_copy(update={"info": replace(self.info, **changes)})


def store(parsed: Parsed, folder: Path) -> StoredTable:
    return StoredTable(file=CachedFile.write(folder / "table", parquet_bytes(parsed.frame)), info=describe(parsed))


def store_file(source: CachedFile, table: str | None, options: ReadOptions, folder: Path) -> StoredTable:
    from app.readers.formats.workbook import sheet_texts
    from app.readers.read import read_table

    data = source.read()
    try:
        parsed = read_table(data, table, options)
        if parsed.format in _WORKBOOKS and any(
            explains(other.name) and "/" not in other.name for other in parsed.siblings
        ):
            legends = sheet_texts(data, options, lambda name: explains(name) and name != parsed.name)
            state_legend(parsed, (row for rows in legends.values() for row in rows))
    except (Failure, MemoryError, OSError):
        raise
    except Exception as error:
        raise Unreadable("unknown-form", exception=type(error).__name__) from error
    return store(parsed, folder)


def store_pages(pages: Sequence[Page], expected: Expectation, folder: Path) -> StoredTable:
    parsed = join_pages(pages, expected)
    for name, label in expected.attributes.labels:
        parsed.seen.state(name, label=label, description=label)
    return store(parsed, folder)


def store_stack(tables: Sequence[StoredTable], folder: Path) -> StoredTable:
    return store(stack([as_parsed(frame_of(table.file), table.info) for table in tables]), folder)


def warm_up() -> None:
    """Pay for first uses, such as compiling patterns, before the first real file comes."""
    from app.readers.read import read_table

    sample = b"Bezirk;Datum;Wert\nMitte;01.02.2024;1.234,5\nPankow;02.02.2024;3\nSumme;;1.237,5\n"
    describe(read_table(sample, None, ReadOptions()))
