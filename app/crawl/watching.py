"""Learns from the tables that users ask for, after they have been served."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from cachetools import TTLCache

from app.cache.store import Store
from app.catalog.copy import Catalog
from app.core.failures import Failure
from app.crawl.carding import Origin, make_cards
from app.crawl.findings import QUIET_SECONDS, Findings
from app.crawl.ledger import Reading
from app.crawl.outcomes import ACCESS, Outcome, Result, result_of
from app.readers.choice import is_front_matter, is_pattern
from app.search.index import SearchIndex
from app.tables.address import TableRef
from app.tables.loader import Table, Tables
from app.workers.pool import WorkerPool

log = logging.getLogger(__name__)
_MOST_WAITING, _MOST_REMEMBERED, _REMEMBERED_SECONDS = 200, 2_000, 3_600


def _is_one_table(ref: TableRef) -> bool:
    """The parts of a stack are loaded, and so seen, one by one."""
    return not ref.spans_files and not is_pattern(ref.table)


class Watcher:
    def __init__(self, findings: Findings, catalog: Catalog[SearchIndex], store: Store, workers: WorkerPool) -> None:
        self._findings = findings
        self._catalog = catalog
        self._store = store
        self._workers = workers
        self._chores: asyncio.Queue[Callable[[], Awaitable[None]]] = asyncio.Queue(_MOST_WAITING)
        self._seen: TTLCache[object, bool] = TTLCache(_MOST_REMEMBERED, _REMEMBERED_SECONDS)

    def opened(self, table: Table) -> None:
        dataset, resource = table.dataset, table.resource
        known = self._findings.outcomes_of(dataset).get(resource.id)
        # A copy from the cache does not show that the link still works.
        if known and known.result is not Result.OPENED and known.at > table.fetched_at:
            return
        key = resource.id, dataset.id, table.info.name, table.view.file, table.fetched_at
        if key not in self._seen:
            self._seen[key] = True
            outcome = self._findings.note(dataset, resource.id, Outcome(resource.url, Result.OPENED, table.fetched_at))
            self._later(partial(self._make_cards, table, Reading(dataset.id, resource.id, outcome)))

    def failed(self, ref: TableRef, failure: Failure) -> None:
        """Only what is wrong with the resource counts, and not what is wrong with one sheet or filter."""
        tried = next((message["id"] for message in failure.messages if message.code == "resource-tried"), None)
        dataset = self._catalog.listed(ref.dataset_id)
        resource = next((resource for resource in dataset.resources if resource.id == tried), None) if dataset else None
        result = result_of(failure)
        is_of_the_link = result in (Result.DEAD, Result.WEB_PAGE)
        if dataset and resource and result in ACCESS and (is_of_the_link or not (ref.table or ref.where or ref.bbox)):
            outcome = self._findings.note(
                dataset, resource.id, Outcome(resource.url, result, time.time(), failure.code)
            )
            reading = Reading(dataset.id, resource.id, outcome, replaces_cards=not result.may_pass)
            self._later(partial(self._findings.save, reading))

    async def keep_learning(self) -> None:
        """Runs for the server's lifetime."""
        while True:
            chore = await self._chores.get()
            await self._store.quiet(QUIET_SECONDS)
            try:
                await chore()
            except Failure as failure:
                log.debug("A table left no card: %s", failure.code)
            except Exception:
                log.exception("A table left no card")

    def _later(self, chore: Callable[[], Awaitable[None]]) -> None:
        with suppress(asyncio.QueueFull):
            self._chores.put_nowait(chore)

    async def _make_cards(self, table: Table, reading: Reading) -> None:
        ref, info = table.ref, table.info
        is_part = info.format == "WFS" and bool(ref.where or ref.bbox)
        if not is_part and not table.resource.is_documentation and not (ref.table and is_front_matter(info.name)):
            origin = Origin(table.dataset.id, table.resource.id, is_main=not ref.table)
            is_counted = all(remark.code != "count-is-capped" for remark in info.remarks)
            rows = (table.sample_of or info.rows) if is_counted else None
            cards = await self._workers.run(make_cards, table.view.file, info, origin, rows)
            reading = replace(reading, cards=cards, is_from_preview=bool(table.sample_of))
        await self._findings.save(reading)


class WatchedTables(Tables):
    watcher: Watcher

    async def load(self, ref: TableRef, window: tuple[int, int] | None = None) -> Table:
        if not _is_one_table(ref):
            return await super().load(ref, window)
        try:
            table = await super().load(ref, window)
        except Failure as failure:
            self.watcher.failed(ref, failure)
            raise
        self.watcher.opened(table)
        return table
