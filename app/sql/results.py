"""Worker jobs that hand a query's result to a person: with typed columns, and with names for its keys."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from app.cache.files import CachedFile
from app.core.columns import Column
from app.core.remarks import Remark, merged
from app.sql.browsing import Names, Written, with_names, written
from app.sql.query import Findings, Query, check_exportable, run
from app.sql.result_columns import result_columns
from app.sql.spatial.setting import for_a_file, for_a_reply, geometries_in
from app.tables.export import FileFormat
from app.tables.frames import parquet_bytes
from app.tables.names import names_in
from app.tables.views import Rows, plain_rows
from app.tables.workbooks import About


@dataclass(frozen=True)
class TypedRows:
    rows: Rows
    columns: list[Column]
    geometries: list[str]
    findings: Findings


def typed_rows(query: Query, most_rows: int) -> TypedRows:
    result = run(query, most_rows)
    geometries = [column.name for column in geometries_in(result.frame)]
    rows = plain_rows(for_a_reply(result.frame), result.total, [])
    return TypedRows(rows, result_columns(result.frame, result.inspection), geometries, result.findings)


def names_of(shown: TypedRows, areas: Mapping[str, CachedFile]) -> Names:
    keyed = ((at, column) for at, column in enumerate(shown.columns) if column.area)
    return {c.name: names_in(pl.Series([row[at] for row in shown.rows.rows]), c, areas) for at, c in keyed}


@dataclass(frozen=True)
class StoredResult:
    """On its way to a file. Writing can take longer than a query may, so another worker does it."""

    file: CachedFile
    columns: list[Column]
    remarks: list[Remark]


def store_result(query: Query, folder: Path) -> StoredResult:
    result = run(query, query.most_exported_rows)
    check_exportable(query, result.total)
    file = CachedFile.write(folder / "result", parquet_bytes(result.frame))
    return StoredResult(file, result_columns(result.frame, result.inspection), merged(result.findings.remarks))


def result_as_file(
    result: StoredResult, areas: Mapping[str, CachedFile] | None, format: FileFormat, about: About, folder: Path
) -> Written:
    """With `areas`, keys and codes get their names beside them."""
    frame, columns = pl.read_parquet(result.file.read()), {column.name: column for column in result.columns}
    if areas is not None:
        frame = with_names(frame, lambda cells: names_in(cells, columns[cells.name], areas))
    return written(for_a_file(frame), format, replace(about, remarks=result.remarks), folder)
