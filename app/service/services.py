"""Everything that tools and the page work with, built once and handed down."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx2

from app.cache.folder import Cache
from app.cache.store import Store
from app.catalog.ckan import Ckan
from app.catalog.copy import Catalog
from app.charts import pictures as charts
from app.core.settings import Settings
from app.net.browser import PageBrowser
from app.net.client import HttpClient
from app.places.finder import Places
from app.readers.parsed import ReadOptions
from app.search.index import SearchIndex
from app.service.links import Links, signing_secret
from app.tables import parquet as stored
from app.tables.areas import Areas
from app.tables.documents import Documents
from app.tables.layers import Layers
from app.tables.loader import Tables
from app.tables.sources import Sources
from app.workers.flights import Flights
from app.workers.pool import Lane, WorkerPool

T = TypeVar("T")

# Loads yield the processor to searches and queries.
_LOAD_NICENESS = 10


@dataclass(frozen=True)
class Services:
    settings: Settings
    catalog: Catalog[SearchIndex]
    store: Store
    browser: PageBrowser
    areas: Areas
    tables: Tables
    documents: Documents
    places: Places
    secret: str
    links: Links
    load_workers: WorkerPool
    query_workers: WorkerPool

    async def index(self) -> SearchIndex:
        return (await self.catalog.current()).index

    async def invoke(self, function: Callable[..., Awaitable[T]], arguments: dict[str, Any]) -> T:
        return await self.store.with_repairs(lambda: function(self, **arguments))


async def _run_catalog(catalog: Catalog[SearchIndex], *pools: WorkerPool) -> None:
    async def warm_when_settled() -> None:
        await catalog.settled.wait()
        for pool in pools:
            pool.warm()

    await asyncio.gather(catalog.keep_fresh(), warm_when_settled())


@asynccontextmanager
async def open_services(
    settings: Settings, transport: httpx2.AsyncBaseTransport | None = None
) -> AsyncIterator[Services]:
    """`transport` replaces the network, as the demo does."""
    async with AsyncExitStack() as stack:
        cache = Cache(settings)
        stack.callback(cache.close)
        http = HttpClient(settings, transport)
        browser = PageBrowser(settings, http)
        shared = settings.worker_memory_mb, settings.worker_idle_seconds
        loads = WorkerPool(
            Lane(settings.load_workers, settings.read_seconds, *shared, stored.warm_up, niceness=_LOAD_NICENESS)
        )
        queries = WorkerPool(
            Lane(settings.query_workers, settings.query_seconds, *shared, charts.warm_up, settings.max_queued_queries)
        )
        flights = Flights(settings.max_loads)
        for part in (http, browser, loads, queries, flights):
            stack.push_async_callback(part.close)

        options = ReadOptions(
            settings.max_cells, settings.max_columns, settings.max_unpacked_mb, settings.max_archive_members
        )
        catalog = Catalog(settings, Ckan(settings.ckan_url, http), cache.home, SearchIndex)
        store = Store(cache, flights)
        sources = Sources(settings, http, browser, store)
        layers = Layers(settings, http, sources, store, loads, options)
        stack.callback(layers.close)
        areas = Areas(settings, layers, store, loads)
        tables = Tables(catalog, sources, layers, areas, store, loads, options)
        documents = Documents(sources, layers, store, loads, options)
        secret = signing_secret(settings, cache.home)

        refreshing = asyncio.create_task(_run_catalog(catalog, loads, queries))
        try:
            yield Services(
                settings,
                catalog,
                store,
                browser,
                areas,
                tables,
                documents,
                Places(settings, areas, tables, queries),
                secret,
                Links(settings, secret),
                loads,
                queries,
            )
        finally:
            refreshing.cancel()
            await asyncio.gather(refreshing, return_exceptions=True)
