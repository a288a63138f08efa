"""Worker jobs that run a query."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from sqlglot import exp

from app.cache.files import CachedFile, Entry
from app.core.failures import Invalid, TooLarge, Upstream
from app.core.settings import MEGABYTE
from app.core.spelling import counted, listing
from app.sql import engine
from app.sql.audit.joins import join_warnings
from app.sql.audit.totals import aggregated_with_totals
from app.sql.correction import correct_columns
from app.sql.statement import parse_select
from app.tables.areas import AREA_KINDS
from app.tables.export import Format, file_bytes, fit_for
from app.tables.parquet import frame_of
from app.tables.views import Rows, View, plain_rows, select, total_marks

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MOST_EXPORTED_ROWS = 5_000_000


@dataclass(frozen=True)
class Query:
    sql: str
    views: Mapping[str, View]
    areas: Mapping[str, CachedFile | str]
    """The area tables that the query may name; for one that could not be loaded, why."""
    cautions: Mapping[str, Mapping[str, str]]
    most_mb: float


@dataclass
class Findings:
    corrections: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    areas: list[str] = field(default_factory=list)
    """The built-in tables that were used."""


def _frames(query: Query, findings: Findings) -> dict[str, pl.DataFrame]:
    frames = {"bezirke": engine.BEZIRKE}
    for name, file in query.areas.items():
        if isinstance(file, CachedFile):
            frames[name] = frame_of(file).drop("geometry_type", "geometry_coordinates")
    for alias, view in query.views.items():
        frames[alias], warnings = select(view)
        findings.warnings += [f"{alias}: {warning}" for warning in warnings]
    return frames


def _check_tables(tree: exp.Expr, query: Query, frames: Mapping[str, pl.DataFrame]) -> set[str]:
    own = {common.alias.lower() for common in tree.find_all(exp.CTE)}
    used = {table.name.lower() for table in tree.find_all(exp.Table) if isinstance(table.this, exp.Identifier)}
    for name in used - own - frames.keys():
        if isinstance(trouble := query.areas.get(name), str):
            raise Upstream(trouble)
        raise Invalid(
            f'There is no table "{name}". Name it in the tables argument, as in '
            f'tables={{"{name}": {{"dataset_id": "…"}}}}. '
            f"Known here: {listing([*query.views, *AREA_KINDS], 20)}."
        )
    return used & frames.keys()


def _warnings(
    connection: "DuckDBPyConnection", tree: exp.Expr, query: Query, frames: Mapping[str, pl.DataFrame]
) -> list[str]:
    totals = {name: int(marks.sum()) for name, frame in frames.items() if (marks := total_marks(frame)) is not None}
    warnings = [
        f"{name} has {counted(totals[name], 'total row')}, and the query aggregates them with the rows that "
        "they add up. "
        "Add WHERE NOT is_total."
        for name in sorted(aggregated_with_totals(tree, totals))
    ]
    named = {column.name.lower() for column in tree.find_all(exp.Column)}
    everything = any(not isinstance(star.parent, exp.Count) for star in tree.find_all(exp.Star))
    for alias in frames.keys() & query.cautions.keys():
        warnings += [
            f"{alias}: {text}"
            for column, text in query.cautions[alias].items()
            if everything or column.lower() in named
        ]
    return warnings + join_warnings(connection, tree, AREA_KINDS.keys() - query.views.keys())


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
            sql, findings.corrections = correct_columns(
                query.sql, tree, {name: frame.columns for name, frame in used.items()}
            )
            relation, tree = connection.sql(sql), parse_select(sql, connection)
        frame = engine.fetch(relation, most_rows + 1)
        if frame.estimated_size() > query.most_mb * MEGABYTE:
            raise TooLarge(f"The result is larger than {query.most_mb:g} MB. Select fewer columns, or aggregate.")
        total = frame.height if frame.height <= most_rows else relation.count("*").fetchall()[0][0]
        findings.warnings += _warnings(connection, tree, query, used)
    findings.areas = sorted(used.keys() - query.views.keys())
    if undefined := [column.name for column in frame if column.dtype.is_float() and not column.is_finite().all()]:
        findings.warnings.append(f"{listing(undefined)}: an infinite or undefined result is shown as null.")
        frame = frame.with_columns(pl.when(pl.col(name).is_finite()).then(name) for name in undefined)
    return frame.head(most_rows), total, findings


def answer(query: Query, most_rows: int, format: Format | None) -> tuple[Rows, Findings]:
    frame, total, findings = run(query, most_rows)
    if format:
        _check_exportable(total)
        findings.warnings += fit_for(frame, format)[1]
    return plain_rows(frame, total, []), findings


def _check_exportable(total: int) -> None:
    if total > _MOST_EXPORTED_ROWS:
        raise TooLarge(
            f"The result has {total:,} rows, and a file may have {_MOST_EXPORTED_ROWS:,}. Filter or aggregate."
        )


def store_result(query: Query, format: Format, folder: Path) -> Entry:
    frame, total, _ = run(query, _MOST_EXPORTED_ROWS)
    _check_exportable(total)
    return Entry(file=CachedFile.write(folder / "result", file_bytes(frame, format)))
