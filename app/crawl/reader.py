"""Reads one resource for the crawler, in a folder of its own, so that no user's table has to make room."""

import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from app.cache.files import CachedFile
from app.cache.folder import Cache
from app.cache.store import Store
from app.catalog.models import Dataset, Resource, years_in
from app.core.failures import Busy, DamagedEntry, Failure
from app.core.settings import Settings
from app.crawl.carding import Origin, make_cards, read_cards
from app.crawl.findings import QUIET_SECONDS
from app.net.browser import PageBrowser
from app.net.polite import PoliteClient
from app.readers.parsed import ReadOptions
from app.search.cards import Card
from app.tables.layers import LayerRequest, Layers
from app.tables.sources import Sources
from app.workers.flights import Flights
from app.workers.pool import WorkerPool

ReadTable = Callable[[str | None], Awaitable[list[Card]]]

# A page makes many requests before it reveals its file, and each waits for the pause.
_REQUESTS_OF_A_PAGE = 40
_BROWSER_IDLE_SECONDS = 15


def _next_to_read(cards: Iterable[Card], read: list[str]) -> str | None:
    """One of each kind before the other years or numbers of any, and of those the last."""

    def kind(name: str) -> str:
        return "".join(letter for letter in name if not letter.isdigit())

    waiting = [card.table for card in cards if card.table not in read]
    kinds_read = set(map(kind, read))
    first = next((name for name in waiting if kind(name) not in kinds_read), waiting[0] if waiting else None)
    return first and max((name for name in waiting if kind(name) == kind(first)), key=_years)


def _years(name: str) -> list[int]:
    return sorted(years_in(name))


class ResourceReader:
    def __init__(
        self, settings: Settings, http: PoliteClient, users: Store, workers: WorkerPool, options: ReadOptions
    ) -> None:
        patience = settings.browser_seconds + _REQUESTS_OF_A_PAGE * settings.crawl_pause_seconds
        own = {"browser_seconds": patience, "browser_pages": 1, "browser_idle_seconds": _BROWSER_IDLE_SECONDS}
        # The polite client repeats requests by itself.
        self._settings = settings.model_copy(
            update=own | {"request_attempts": 1, "wfs_silence_seconds": settings.request_seconds}
        )
        self._http = http
        self._browser = PageBrowser(self._settings, http)
        self._users = users
        self._workers = workers
        self._options = options

    async def close(self) -> None:
        await self._browser.close()

    async def cards(self, dataset: Dataset, resource: Resource) -> list[Card]:
        settings = self._settings
        async with AsyncExitStack() as stack:
            folder, flights = stack.enter_context(self._users.cache.scratch()), Flights(settings.max_loads)
            stack.push_async_callback(flights.close)
            store = Store(Cache(folder), flights)
            sources = Sources(settings, self._http, self._browser, store)
            source = None if resource.format == "WFS" else (await sources.get(resource.url)).entry
            if source and not source.is_wfs:
                read = self._file_reader(dataset, resource, source.file, folder)
                return await self._all_tables(read, settings.crawl_tables, settings.read_seconds)
            layers = Layers(settings, self._http, sources, store, self._workers, self._options)
            stack.callback(layers.close)
            return await self._all_tables(self._layer_reader(dataset, resource, layers), settings.crawl_layers)

    def _file_reader(self, dataset: Dataset, resource: Resource, file: CachedFile, folder: Path) -> ReadTable:
        options = replace(self._options, years=dataset.years)

        async def read(table: str | None) -> list[Card]:
            origin = Origin(dataset.id, resource.id, is_main=not table)
            return await self._workers.run(read_cards, file, table, options, origin, folder)

        return read

    def _layer_reader(self, dataset: Dataset, resource: Resource, layers: Layers) -> ReadTable:
        window = 0, self._settings.crawl_features

        async def read(table: str | None) -> list[Card]:
            request = LayerRequest(resource.url, table, dataset.plain_title, window=window, is_sample=True)
            stored = (await layers.get(request)).entry
            is_counted = all(remark.code != "count-is-capped" for remark in stored.info.remarks)
            origin, rows = Origin(dataset.id, resource.id, is_main=not table), stored.sample_of if is_counted else None
            return await self._workers.run(make_cards, stored.file, stored.info, origin, rows)

        return read

    async def _all_tables(self, read: ReadTable, most: int, seconds: float = float("inf")) -> list[Card]:
        """The main table must open. Of the others, those that fail are left out, and those not reached keep a name."""
        await self._users.quiet(QUIET_SECONDS)
        main, *beside = await read(None)
        cards, tried = {card.table: card for card in (main, *beside)}, [main.table]
        while len(tried) < most and seconds > 0 and (name := _next_to_read(cards.values(), tried)):
            await self._users.quiet(QUIET_SECONDS)
            tried.append(name)
            del cards[name]
            started = time.monotonic()
            try:
                own, *beside = await read(name)
            except (Busy, DamagedEntry):
                raise
            except Failure:
                continue
            finally:
                seconds -= time.monotonic() - started
            # A sheet's first block answers to the sheet's name, under a longer one.
            tried += [own.table] * (own.table != name)
            cards = {card.table: card for card in beside if card.table not in tried} | cards
            cards[own.table] = replace(own, is_main=own.table == main.table)
        return list(cards.values())
