"""Worker jobs that run a query."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from sqlglot import exp

from app.berlin.area_tables import AREA_TABLES
from app.cache.files import CachedFile, Entry
from app.core.failures import Failure, Invalid, TooLarge
from app.core.messages import listed
from app.core.remarks import Remark, concerning, note, warning
from app.core.settings import MEGABYTE
from app.core.table import TableInfo
from app.sql import engine
from app.sql.audit.joins import join_warnings
from app.sql.audit.totals import aggregated_with_totals
from app.sql.correction import correct_columns
from app.sql.statement import parse_select
from app.sql.usage import used_columns
from app.tables.export import Format, file_bytes, fit_for
from app.tables.parquet import frame_of
from app.tables.views import Rows, View, plain_rows, select, total_marks

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


@dataclass(frozen=True)
class QueryTable:
    view: View
    info: TableInfo


@dataclass(frozen=True)
class Query:
    sql: str
    tables: Mapping[str, QueryTable]
    areas: Mapping[str, CachedFile | Failure]
    """The area tables that the query may name; for one that could not be loaded, why."""
    most_mb: float
    most_exported_rows: int


@dataclass
class Findings:
    corrections: dict[str, str] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    """The aliases that were used."""
    areas: list[str] = field(default_factory=list)
    """The built-in tables that were used."""


def _frames(query: Query, findings: Findings) -> dict[str, pl.DataFrame]:
    frames = {"bezirke": engine.BEZIRKE}
    for name, file in query.areas.items():
        if isinstance(file, CachedFile):
            frames[name] = frame_of(file).drop("geometry_type", "geometry_coordinates")
    for alias, table in query.tables.items():
        frames[alias], remarks = select(table.view)
        findings.remarks += [replace(remark, table=alias) for remark in remarks]
    return frames


def _check_tables(tree: exp.Expr, query: Query, frames: Mapping[str, pl.DataFrame]) -> set[str]:
    own = {common.alias.lower() for common in tree.find_all(exp.CTE)}
    used = {table.name.lower() for table in tree.find_all(exp.Table) if isinstance(table.this, exp.Identifier)}
    for name in used - own - frames.keys():
        if isinstance(trouble := query.areas.get(name), Failure):
            raise trouble
        raise Invalid("unknown-table", name=name, known=listed([*query.tables, *AREA_TABLES], 20))
    return used & frames.keys()


def _table_remarks(tree: exp.Expr, tables: Mapping[str, QueryTable]) -> list[Remark]:
    """What bears on numbers, of each table as a whole and of the columns that the query uses."""
    return [
        replace(remark, table=alias)
        for alias, table in tables.items()
        for remark in concerning(table.info.remarks, used_columns(tree, alias, table.info.names))
        if remark.affects_numbers
    ]


def _audit(
    connection: "DuckDBPyConnection", tree: exp.Expr, query: Query, frames: Mapping[str, pl.DataFrame]
) -> list[Remark]:
    totals = {name: int(marks.sum()) for name, frame in frames.items() if (marks := total_marks(frame)) is not None}
    mixed = [
        warning("totals-aggregated", name=name, count=totals[name])
        for name in sorted(aggregated_with_totals(tree, totals))
    ]
    return mixed + join_warnings(connection, tree, AREA_TABLES.keys() - query.tables.keys())


def run(query: Query, most_rows: int) -> tuple[pl.DataFrame, int, Findings]:
    """Up to `most_rows` of the result, the number of all its rows, and what the caller should know."""
    import duckdb

    findings = Findings()
    frames = _frames(query, findings)
    with engine.session(frames) as connection:
        tree = parse_select(query.sql, connection)
        used = {name: frames[name] for name in _check_tables(tree, query, frames)}
        try:
            relation = connection.sql(query.sql)
        except duckdb.BinderException as error:
            # A query that binds is never touched, whatever its names look like.
            if not any(sign in str(error) for sign in ("not found", "does not have a column", "does not exist")):
                raise
            schemas = {name: frame.columns for name, frame in used.items()}
            former = {alias: table.view.former_names for alias, table in query.tables.items()}
            sql, findings.corrections = correct_columns(query.sql, tree, schemas, former)
            findings.remarks += [
                note("column-corrected", typed=typed, name=name) for typed, name in findings.corrections.items()
            ]
            relation, tree = connection.sql(sql), parse_select(sql, connection)
        frame = engine.fetch(relation, most_rows + 1)
        if frame.estimated_size() > query.most_mb * MEGABYTE:
            raise TooLarge("result-too-large", megabytes=query.most_mb)
        total = frame.height if frame.height <= most_rows else relation.count("*").fetchall()[0][0]
        findings.remarks += _audit(connection, tree, query, used)
    findings.tables = [alias for alias in query.tables if alias in used]
    findings.areas = sorted(used.keys() - query.tables.keys())
    findings.remarks += _table_remarks(tree, {alias: query.tables[alias] for alias in findings.tables})
    if undefined := [column.name for column in frame if column.dtype.is_float() and not column.is_finite().all()]:
        findings.remarks.append(warning("result-not-finite", *undefined))
        frame = frame.with_columns(pl.when(pl.col(name).is_finite()).then(name) for name in undefined)
    return frame.head(most_rows), total, findings


def answer(query: Query, most_rows: int, format: Format | None) -> tuple[Rows, Findings]:
    frame, total, findings = run(query, most_rows)
    if format:
        _check_exportable(query, total)
        findings.remarks += fit_for(frame, format)[1]
    return plain_rows(frame, total, []), findings


def _check_exportable(query: Query, total: int) -> None:
    if total > query.most_exported_rows:
        raise TooLarge("result-too-long-for-file", count=total, most=query.most_exported_rows)


def store_result(query: Query, format: Format, folder: Path) -> Entry:
    frame, total, _ = run(query, query.most_exported_rows)
    _check_exportable(query, total)
    return Entry(file=CachedFile.write(folder / "result", file_bytes(frame, format)))
