"""Everything that tools and the page work with, built once and handed down."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import httpx2

from app.cache.bounded import BoundedCache
from app.cache.kept import KeptFile
from app.cache.store import Store
from app.catalog.ckan import Ckan
from app.catalog.copy import Catalog
from app.core.settings import Settings
from app.crawl.crawler import Crawler
from app.crawl.findings import QUIET_SECONDS, Findings
from app.crawl.reader import ResourceReader
from app.crawl.watching import WatchedTables, Watcher
from app.net.browser import PageBrowser
from app.net.client import HttpClient
from app.net.polite import PoliteClient
from app.places.finder import Places
from app.readers.parsed import ReadOptions
from app.search.index import SearchIndex
from app.search.saved_words import SavedWords
from app.service.lanes import Lanes, lanes_for
from app.service.links import Links, signing_secret
from app.tables.areas import Areas
from app.tables.documents import Documents
from app.tables.layers import Layers
from app.tables.loader import Tables
from app.tables.sources import Sources
from app.workers.flights import Flights
from app.workers.pool import WorkerPool

T = TypeVar("T")

_SAVING_SECONDS = 1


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
    png_workers: WorkerPool
    export_workers: WorkerPool
    findings: Findings
    crawler: Crawler | None
    home: Path
    """The cache's folder for what outlasts an upgrade."""

    async def index(self) -> SearchIndex:
        return await self.findings.index()

    async def invoke(self, function: Callable[..., Awaitable[T]], arguments: dict[str, Any]) -> T:
        return await self.store.with_repairs(lambda: function(self, **arguments))


async def _run_catalog(catalog: Catalog[SearchIndex], lanes: Lanes) -> None:
    async def warm_workers() -> None:
        # These two are slow to start, and have the second core to themselves while the index is built.
        for pool in (lanes.query, lanes.png):
            pool.warm()
            # The budget counts the one before it is asked for the next.
            await asyncio.sleep(0)
        await catalog.settled.wait()
        lanes.load.warm()

    await asyncio.gather(catalog.keep_fresh(), warm_workers())


async def _keep_saved(save_what_is_missing: Callable[[], None]) -> None:
    """The cache folder may be deleted at any time."""
    try:
        while True:
            await asyncio.sleep(_SAVING_SECONDS)
            await asyncio.to_thread(save_what_is_missing)
    finally:
        save_what_is_missing()


@asynccontextmanager
async def in_the_background(*works: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(work) for work in works]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


@asynccontextmanager
async def open_services(
    settings: Settings, transport: httpx2.AsyncBaseTransport | None = None
) -> AsyncIterator[Services]:
    """`transport` replaces the network, as the demo does."""
    async with AsyncExitStack() as stack:
        cache = BoundedCache(settings)
        stack.push_async_callback(cache.close)
        http = HttpClient(settings, transport)
        browser = PageBrowser(settings, http)
        lanes = lanes_for(settings)
        loads, queries, spare = lanes.load, lanes.query, lanes.crawl
        flights = Flights(settings.max_loads)
        for part in (http, browser, lanes, flights):
            stack.push_async_callback(part.close)

        options = ReadOptions(
            settings.max_cells, settings.max_columns, settings.max_unpacked_mb, settings.max_archive_members
        )
        catalog = Catalog(settings, Ckan(settings.ckan_url, http), cache.home, SavedWords(cache.home).index)
        store = Store(cache, flights)
        sources = Sources(settings, http, browser, store)
        layers = Layers(settings, http, sources, store, loads, options)
        stack.callback(layers.close)
        areas = Areas(settings, layers, store, loads)
        tables = WatchedTables(catalog, sources, layers, areas, store, loads, options)
        documents = Documents(sources, layers, store, loads, options)
        secret_file = KeptFile(cache.home / "secret", "The secret that signs links")
        secret = signing_secret(settings, secret_file)

        findings = Findings(settings, catalog, store, spare if settings.crawls else loads)
        await findings.restore()
        tables.watcher = Watcher(findings, catalog, store, spare if settings.crawls else loads)
        crawler = None
        if settings.crawls:
            guest = PoliteClient(settings, transport, http.waits, partial(store.quiet, QUIET_SECONDS))
            reader = ResourceReader(settings, guest, store, spare, options)
            stack.push_async_callback(guest.close)
            stack.push_async_callback(reader.close)
            crawler = Crawler(settings, catalog, findings, guest, reader)

        def save_what_is_missing() -> None:
            if not settings.secret:
                secret_file.restore(secret.encode)
            catalog.save_if_missing()

        async with in_the_background(
            _run_catalog(catalog, lanes),
            _keep_saved(save_what_is_missing),
            findings.keep_indexed(),
            tables.watcher.keep_learning(),
        ):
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
                lanes.png,
                lanes.export,
                findings,
                crawler,
                cache.home,
            )
