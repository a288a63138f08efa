"""Loads the tables that a query names, and has it answered."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from app.berlin.area_tables import AREA_TABLES
from app.cache.files import CachedFile
from app.core.failures import DamagedEntry, Failure, Invalid, Upstream
from app.core.remarks import Remark, merged
from app.core.settings import Settings
from app.service.places import names_in, the_place
from app.service.services import Services
from app.sql.query import Findings, Query, QueryTable, answer
from app.sql.spatial.layers import GEOM
from app.tables.address import TableRef
from app.tables.crosswalk import CROSSWALK
from app.tables.export import Format
from app.tables.loader import Table
from app.tables.views import Rows
from app.workers.flights import together

_ALIAS = re.compile(r"[^\W\d]\w{0,59}")


@dataclass(frozen=True)
class Answer:
    sql: str
    tables: dict[str, Table]
    rows: Rows
    findings: Findings

    @property
    def remarks(self) -> list[Remark]:
        return merged(self.findings.remarks)

    @property
    def used_tables(self) -> dict[str, Table]:
        return {alias: self.tables[alias] for alias in self.findings.tables}


def _check(settings: Settings, sql: str, refs: Mapping[str, TableRef]) -> None:
    if len(sql) > settings.max_sql_chars:
        raise Invalid("sql-too-long", count=len(sql), most=settings.max_sql_chars)
    if len(refs) > settings.max_query_tables:
        raise Invalid("too-many-tables", most=settings.max_query_tables)
    if not all(map(_ALIAS.fullmatch, refs)) or len({alias.lower() for alias in refs}) < len(refs):
        raise Invalid("aliases-not-plain")


async def _built_in(services: Services, name: str, remarks: list[Remark]) -> CachedFile | Failure:
    """The word may be only a column's name, so a failure waits until the query is known to need the table."""
    try:
        if name != CROSSWALK:
            return await services.areas.get(name)
        found = await services.areas.crosswalk()
    except DamagedEntry:
        raise
    except Upstream as failure:
        return failure
    remarks += found.remarks
    return found.entry.file


async def prepare(services: Services, sql: str, refs: Mapping[str, TableRef]) -> tuple[Query, dict[str, Table]]:
    _check(services.settings, sql, refs)
    services.query_workers.warm()
    aliases = [alias.lower() for alias in refs]
    words = set(re.findall(r"\w+", sql.lower())) - {*aliases}
    # The districts need their layer only for their outlines.
    named = [name for name in (*AREA_TABLES, CROSSWALK) if name in words and (name != "bezirke" or GEOM in words)]
    names = names_in(sql)
    found = await together(*(the_place(services, name) for name in names))
    places = {name: place.wkb for name, (place, _) in zip(names, found, strict=True)}
    remarks = [remark for _, said in found for remark in said]
    tables = dict(zip(aliases, await together(*map(services.tables.load, refs.values())), strict=True))
    areas = dict(zip(named, await together(*(_built_in(services, name, remarks) for name in named)), strict=True))
    inputs = {alias: QueryTable(table.view, table.info) for alias, table in tables.items()}
    limits = services.settings.max_result_mb, services.settings.max_export_rows, services.settings.query_seconds
    return Query(sql, inputs, areas, *limits, places, remarks), tables


async def run_query(services: Services, sql: str, refs: Mapping[str, TableRef], format: Format | None = None) -> Answer:
    """With `format`, a result that such a file cannot hold is refused."""
    query, tables = await prepare(services, sql, refs)
    rows, findings = await services.query_workers.run(answer, query, services.settings.full_data_rows, format)
    return Answer(sql, tables, rows, findings)
