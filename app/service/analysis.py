"""Loads the tables that a query names, and has it answered, exported or drawn."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from app.cache.files import CachedFile
from app.cache.folder import Cache
from app.charts.pictures import Picture, draw, sketch
from app.charts.plots import Drawing
from app.core.failures import DamagedEntry, Invalid, Upstream
from app.core.settings import Settings
from app.sql.query import Findings, Query, answer
from app.tables.address import TableRef
from app.tables.areas import AREA_KINDS, Areas
from app.tables.export import Format
from app.tables.loader import Table, Tables
from app.tables.views import Rows
from app.workers.flights import together
from app.workers.pool import WorkerPool

_ALIAS = re.compile(r"[^\W\d]\w{0,59}")


@dataclass(frozen=True)
class Answer:
    tables: dict[str, Table]
    rows: Rows
    findings: Findings
    picture: Picture | None = None


class Analysis:
    def __init__(self, settings: Settings, tables: Tables, areas: Areas, cache: Cache, workers: WorkerPool) -> None:
        self._settings = settings
        self._tables = tables
        self._areas = areas
        self._cache = cache
        self._workers = workers

    async def prepare(self, sql: str, refs: Mapping[str, TableRef]) -> tuple[Query, dict[str, Table]]:
        self._check(sql, refs)
        self._workers.warm()
        aliases = [alias.lower() for alias in refs]
        named = [
            name for name in AREA_KINDS if name not in ("bezirke", *aliases) and re.search(rf"\b{name}\b", sql, re.I)
        ]
        tables = dict(zip(aliases, await together(*map(self._tables.load, refs.values())), strict=True))
        areas = dict(zip(named, await together(*map(self._area_or_trouble, named)), strict=True))
        views = {alias: table.view for alias, table in tables.items()}
        cautions = {alias: table.remarks.cautions for alias, table in tables.items()}
        return Query(sql, views, areas, cautions, self._settings.max_result_mb), tables

    async def query(self, sql: str, refs: Mapping[str, TableRef], format: Format | None = None) -> Answer:
        query, tables = await self.prepare(sql, refs)
        return Answer(tables, *await self._workers.run(answer, query, self._settings.full_data_rows, format))

    async def chart(self, sql: str, refs: Mapping[str, TableRef], drawing: Drawing) -> Answer:
        query, tables = await self.prepare(sql, refs)
        datasets = list({table.dataset.id: table.dataset for table in tables.values()}.values())
        credits = [
            f"Quelle: {', '.join(filter(None, (dataset.author, dataset.plain_title)))} "
            f"({dataset.licence or 'Lizenz nicht angegeben'}), daten.berlin.de"
            for dataset in datasets
        ] or ["Quelle: Geoportal Berlin"]
        if self._settings.demo:
            credits = ["Beispieldaten: nicht zitieren.", *credits]
        elif drawing.kind == "map":
            credits.append("Geometrien: Geoportal Berlin / Amt für Statistik Berlin-Brandenburg")
        with self._cache.scratch() as folder:
            outline = await self._workers.run(sketch, query, drawing, self._settings.max_chart_rows, folder)
            needed = list(dict.fromkeys([*outline.layers, "bezirke"])) if outline.layers else []
            areas = dict(zip(needed, await together(*map(self._areas.get, needed)), strict=True))
            subject = datasets[0].plain_title if datasets else "Berlin"
            picture = await self._workers.run(draw, outline, drawing, areas, subject, credits)
        return Answer(tables, outline.rows, outline.findings, picture)

    def _check(self, sql: str, refs: Mapping[str, TableRef]) -> None:
        settings = self._settings
        if len(sql) > settings.max_sql_chars:
            raise Invalid(f"The query has {len(sql):,} characters; the most is {settings.max_sql_chars:,}.")
        if len(refs) > settings.max_query_tables:
            raise Invalid(f"A query can use up to {settings.max_query_tables} tables.")
        if not all(map(_ALIAS.fullmatch, refs)) or len({alias.lower() for alias in refs}) < len(refs):
            raise Invalid('The keys of tables must be distinct plain names, such as "e" or "kitas".')

    async def _area_or_trouble(self, name: str) -> CachedFile | str:
        """The word may be only a column's name, so a failure waits until the query is known to need the table."""
        try:
            return await self._areas.get(name)
        except DamagedEntry:
            raise
        except Upstream as failure:
            return failure.message
