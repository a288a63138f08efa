"""Loads the tables that a query names, and has it answered."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from app.berlin.area_tables import AREA_TABLES
from app.cache.files import CachedFile
from app.core.failures import DamagedEntry, Failure, Invalid, Upstream
from app.core.remarks import Remark, merged
from app.core.settings import Settings
from app.service.services import Services
from app.sql.query import Findings, Query, QueryTable, answer
from app.tables.address import TableRef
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


async def _area_or_trouble(services: Services, name: str) -> CachedFile | Failure:
    """The word may be only a column's name, so a failure waits until the query is known to need the table."""
    try:
        return await services.areas.get(name)
    except DamagedEntry:
        raise
    except Upstream as failure:
        return failure


async def prepare(services: Services, sql: str, refs: Mapping[str, TableRef]) -> tuple[Query, dict[str, Table]]:
    _check(services.settings, sql, refs)
    services.query_workers.warm()
    aliases = [alias.lower() for alias in refs]
    named = [name for name in AREA_TABLES if name not in ("bezirke", *aliases) and re.search(rf"\b{name}\b", sql, re.I)]
    tables = dict(zip(aliases, await together(*map(services.tables.load, refs.values())), strict=True))
    areas = dict(zip(named, await together(*(_area_or_trouble(services, name) for name in named)), strict=True))
    inputs = {alias: QueryTable(table.view, table.info) for alias, table in tables.items()}
    settings = services.settings
    return Query(sql, inputs, areas, settings.max_result_mb, settings.max_export_rows, settings.query_seconds), tables


async def run_query(services: Services, sql: str, refs: Mapping[str, TableRef], format: Format | None = None) -> Answer:
    """With `format`, a result that such a file cannot hold is refused."""
    query, tables = await prepare(services, sql, refs)
    rows, findings = await services.query_workers.run(answer, query, services.settings.full_data_rows, format)
    return Answer(sql, tables, rows, findings)
