"""Worker jobs that hand a query's result to a person: with typed columns, and with names for its keys."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from app.cache.files import CachedFile
from app.core.columns import Column
from app.core.failures import TooLarge
from app.core.remarks import merged
from app.sql.browsing import Names, Written, with_names, written
from app.sql.query import Findings, Query, run
from app.sql.result_columns import result_columns
from app.sql.spatial.setting import for_a_file, for_a_reply
from app.tables.export import FileFormat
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
    geometries = result.frame.select(pl.col(pl.Binary)).columns
    rows = plain_rows(for_a_reply(result.frame), result.total, [])
    return TypedRows(rows, result_columns(result.frame, result.inspection), geometries, result.findings)


def names_of(shown: TypedRows, areas: Mapping[str, CachedFile]) -> Names:
    keyed = ((at, column) for at, column in enumerate(shown.columns) if column.area)
    return {c.name: names_in(pl.Series([row[at] for row in shown.rows.rows]), c, areas) for at, c in keyed}


def store_named_result(
    query: Query, areas: Mapping[str, CachedFile], format: FileFormat, about: About, folder: Path
) -> Written:
    result = run(query, query.most_exported_rows)
    if result.total > query.most_exported_rows:
        raise TooLarge("result-too-long-for-file", count=result.total, most=query.most_exported_rows)
    columns = {column.name: column for column in result_columns(result.frame, result.inspection)}
    frame = with_names(result.frame, lambda cells: names_in(cells, columns[cells.name], areas))
    return written(for_a_file(frame), format, replace(about, remarks=merged(result.findings.remarks)), folder)
