"""Worker jobs that run a query."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import polars as pl
from cachetools import LRUCache, cached
from sqlglot import exp

from app.berlin.area_tables import AREA_TABLES
from app.cache.files import CachedFile
from app.core.failures import Failure, Invalid, TooLarge
from app.core.messages import listed
from app.core.remarks import Remark, note, warning
from app.core.settings import MEGABYTE
from app.core.table import TableInfo
from app.sql import engine
from app.sql.audit.inspection import Inspection, Source, Use
from app.sql.correction import correct_columns
from app.sql.engine import Session
from app.sql.spatial.layers import GEOM
from app.sql.spatial.rewrite import for_the_database, names_geom, spatial_calls
from app.sql.spatial.setting import Outlines, for_a_file, for_a_reply, with_geom, with_wkb
from app.sql.spatial.space import Space
from app.sql.statement import parse_select
from app.tables.area_frames import OUTLINE, describe_areas
from app.tables.crosswalk import CROSSWALK, describe_crosswalk
from app.tables.export import Format, fit_for
from app.tables.frames import frame_of
from app.tables.views import Rows, View, plain_rows, select

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

# Of the time that is left before the worker is killed.
_SHARE_FOR_THE_AUDIT = 0.5
_TABLES_KNOWN = 64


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
    seconds: float
    places: Mapping[str, bytes] = field(default_factory=dict)
    """As WKB in degrees, what each name in a place('…') was found to mean."""
    remarks: Sequence[Remark] = ()
    """On those places, and on the built-in tables."""


@dataclass
class Findings:
    corrections: dict[str, str] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    """The aliases that were used."""
    areas: list[str] = field(default_factory=list)
    """The built-in tables that were used."""


@cached(LRUCache(len(AREA_TABLES) + 1))
def _built_in(name: str, file: CachedFile | None) -> Source:
    frame = (
        frame_of(file).drop("geometry_type", "geometry_coordinates", OUTLINE, strict=False) if file else engine.BEZIRKE
    )
    info = describe_crosswalk(frame) if name == CROSSWALK else describe_areas(name, frame)
    return Source(name, info, frame, is_built_in=True)


@cached(LRUCache(_TABLES_KNOWN))
def _facts_of(_view: str) -> dict[object, Any]:
    """Cache files never change, so the same view has the same rows."""
    return {}


def _sources(query: Query, findings: Findings) -> dict[str, Source]:
    sources = {name: _built_in(name, file) for name, file in query.areas.items() if isinstance(file, CachedFile)}
    # The districts need their layer only for their outlines.
    sources["bezirke"] = _built_in("bezirke", None)
    for alias, table in query.tables.items():
        frame, remarks = select(table.view)
        sources[alias] = Source(alias, table.info, frame, facts=_facts_of(repr(table.view)))
        findings.remarks += [replace(remark, table=alias) for remark in remarks]
    return sources


def _outlines(source: Source, query: Query) -> Outlines | None:
    """None for a table without geometry, or with a `geom` of its own."""
    if not source.is_built_in:
        is_given = source.info.has_geometry and not source.info.column(GEOM)
        return Outlines(repr(query.tables[source.name].view), lambda: source.frame) if is_given else None
    if isinstance(file := query.areas.get(source.name), Failure):
        raise file
    if file is None or source.name not in AREA_TABLES:
        return None
    keys = source.frame.select(AREA_TABLES[source.name].key)
    return Outlines(file, lambda: keys.join(frame_of(file), keys.columns, "left", maintain_order="left"))


def _used(tree: exp.Expr, query: Query, sources: Mapping[str, Source]) -> dict[str, Source]:
    own = {common.alias.lower() for common in tree.find_all(exp.CTE)}
    named = {table.name.lower() for table in tree.find_all(exp.Table) if isinstance(table.this, exp.Identifier)}
    for name in named - own - sources.keys():
        if isinstance(trouble := query.areas.get(name), Failure):
            raise trouble
        raise Invalid("unknown-table", name=name, known=listed([*query.tables, *AREA_TABLES, CROSSWALK], 20))
    return {name: source for name, source in sources.items() if name in named}


def _bound(
    session: Session, sql: str, tree: exp.Expr, used: Mapping[str, Source], findings: Findings
) -> tuple["DuckDBPyRelation", exp.Expr]:
    """The names of a query that binds are never touched, whatever they look like."""
    import duckdb

    def bind(sql: str, tree: exp.Expr) -> tuple["DuckDBPyRelation", exp.Expr]:
        if not session.space:
            return session.sql(sql), tree
        tree = for_the_database(tree, session.space.layers)
        return session.sql(tree.sql(dialect="duckdb")), tree

    try:
        return bind(sql, tree)
    except duckdb.BinderException as error:
        if not any(sign in str(error) for sign in ("not found", "does not have a column", "does not exist")):
            raise
    schemas = {name: source.frame.columns for name, source in used.items()}
    former = {name: source.info.former_names for name, source in used.items()}
    sql, findings.corrections = correct_columns(sql, tree, schemas, former)
    findings.remarks += [
        note("column-corrected", typed=typed, name=name) for typed, name in findings.corrections.items()
    ]
    return bind(sql, parse_select(sql, session.connection))


def _with_space(tree: exp.Expr, used: dict[str, Source], query: Query) -> tuple[dict[str, Source], Space | None]:
    """For a spatial query, the tables get their `geom`."""
    found = {name: _outlines(source, query) for name, source in used.items()} if names_geom(tree) else {}
    outlines = {name: one for name, one in found.items() if one}
    return with_geom(used, outlines, query.places) if spatial_calls(tree) or outlines else (used, None)


@dataclass(frozen=True)
class Result:
    frame: pl.DataFrame
    total: int
    """Of all its rows, of which the frame may have only the first."""
    findings: Findings
    inspection: Inspection | None


def run(query: Query, most_rows: int, use: Use = Use.TABLE) -> Result:
    # Here, so that only workers load the rules.
    from app.sql.audit.run import audit

    started, findings = time.monotonic(), Findings(remarks=list(query.remarks))
    sources = _sources(query, findings)
    with engine.session({}) as session:
        tree = parse_select(query.sql, session.connection)
    used, space = _with_space(tree, _used(tree, query, sources), query)
    with engine.session({name: source.frame for name, source in used.items()}, space) as session:
        relation, tree = _bound(session, query.sql, tree, used, findings)
        frame = engine.fetch(relation, most_rows + 1)
        frame = with_wkb(frame, space) if space else frame
        if frame.estimated_size() > query.most_mb * MEGABYTE:
            raise TooLarge("result-too-large", megabytes=query.most_mb)
        total = frame.height if frame.height <= most_rows else relation.count("*").fetchall()[0][0]
        seconds_left = query.seconds - (time.monotonic() - started)
        audited = audit(session, tree, used, use, seconds_left * _SHARE_FOR_THE_AUDIT)
    findings.remarks += audited.remarks
    findings.tables = [alias for alias in query.tables if alias in used]
    findings.areas = sorted(used.keys() - query.tables.keys())
    if undefined := [column.name for column in frame if column.dtype.is_float() and not column.is_finite().all()]:
        findings.remarks.append(warning("result-not-finite", *undefined))
        frame = frame.with_columns(pl.when(pl.col(name).is_finite()).then(name) for name in undefined)
    return Result(frame.head(most_rows), total, findings, audited.inspection)


def answer(query: Query, most_rows: int, format: Format | None) -> tuple[Rows, Findings]:
    """With `format`, the whole result is fetched, so that no link is issued for a file that cannot be made."""
    result = run(query, max(most_rows, query.most_exported_rows) if format else most_rows)
    frame, total, findings = result.frame, result.total, result.findings
    if format:
        check_exportable(query, total)
        findings.remarks += fit_for(for_a_file(frame), format)[1]
    return plain_rows(for_a_reply(frame.head(most_rows)), total, []), findings


def check_exportable(query: Query, total: int) -> None:
    if total > query.most_exported_rows:
        raise TooLarge("result-too-long-for-file", count=total, most=query.most_exported_rows)
