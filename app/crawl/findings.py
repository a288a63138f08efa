"""What has been learnt by reading tables, for users or by the crawler, and its way into the search index."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from app.cache.store import Store
from app.catalog.copy import Catalog
from app.catalog.models import Dataset
from app.core.failures import Failure
from app.core.settings import Settings
from app.crawl.ledger import FILE_NAME, Ledger, Reading
from app.crawl.outcomes import ACCESS, Outcome, Outcomes, availability_of
from app.search.contents import Contents
from app.search.index import SearchIndex
from app.workers.pool import WorkerPool

T = TypeVar("T")

log = logging.getLogger(__name__)
# A user's next load often follows at once, and must find the worker free.
QUIET_SECONDS = 1.0
# Indexing takes no more than about a tenth of a core.
_REST_PER_SECOND_OF_INDEXING = 10


class Findings:
    def __init__(self, settings: Settings, catalog: Catalog[SearchIndex], store: Store, workers: WorkerPool) -> None:
        self._most_files = settings.crawl_files
        self._catalog = catalog
        self._store = store
        self._workers = workers
        self._outcomes: defaultdict[str, dict[str, Outcome]] = defaultdict(dict)
        self._contents: Contents | None = None
        self._index: SearchIndex | None = None
        self.is_restoring = False
        """Whether the cards of earlier processes have yet to reach search."""
        self._has_news = asyncio.Event()
        self._indexing = asyncio.Lock()
        self._writing = asyncio.Lock()

    @property
    def ledger(self) -> Ledger:
        """It follows the cache to its temporary folder."""
        return Ledger(self._store.cache.folder.parent / FILE_NAME)

    async def index(self) -> SearchIndex:
        """That of the present catalogue, with all that has been learnt."""
        index = (await self._catalog.current()).index
        if index is not self._index:
            self._index = index
            for dataset in index.datasets:
                self._tell_index(dataset)
            if self._contents:
                index.look_into(self._contents)
        return index

    def outcomes_of(self, dataset: Dataset) -> Outcomes:
        return self._outcomes.get(dataset.id, {})

    async def restore(self) -> None:
        """Takes up what earlier processes have left."""
        try:
            self._outcomes = await asyncio.to_thread(self.ledger.outcomes)
        except OSError as error:
            log.warning("What was known of the tables cannot be read: %s", error)
        if self._outcomes:
            self.is_restoring = True
            self._has_news.set()

    async def in_ledger(self, work: Callable[[Ledger], T]) -> T:
        async with self._writing:
            return await self._store.with_repairs(lambda: asyncio.to_thread(work, self.ledger))

    def note(self, dataset: Dataset, resource_id: str, outcome: Outcome) -> Outcome:
        """Search knows it at once. Returns what holds now, since a try that tells nothing leaves what was known."""
        old = self._outcomes[dataset.id].get(resource_id)
        if old and old.url == outcome.url and old.result in ACCESS and outcome.result not in ACCESS:
            return old
        self._outcomes[dataset.id][resource_id] = outcome
        self._tell_index(dataset)
        return outcome

    async def save(self, reading: Reading) -> None:
        if await self.in_ledger(lambda ledger: ledger.save(reading)):
            self._has_news.set()

    async def keep_indexed(self) -> None:
        """Runs for the server's lifetime."""
        await self._catalog.settled.wait()
        # A busy server may not be quiet for a long time.
        await self.catch_up()
        while True:
            await self._has_news.wait()
            await self._store.quiet(QUIET_SECONDS)
            started = time.monotonic()
            await self.catch_up()
            await asyncio.sleep(max(QUIET_SECONDS, (time.monotonic() - started) * _REST_PER_SECOND_OF_INDEXING))

    async def catch_up(self) -> None:
        """Returns when search looks into every card saved so far."""
        async with self._indexing:
            if not self._has_news.is_set() or not (snapshot := self._catalog.snapshot):
                return
            self._has_news.clear()
            try:
                self._contents = await self._workers.run(
                    self.ledger.contents, snapshot.index.vocabulary.compounds.parts
                )
            except (Failure, OSError) as error:
                log.warning("The tables' cards could not be indexed: %r", error)
                return
            finally:
                self.is_restoring = False
            if self._index:
                self._index.look_into(self._contents)

    def _tell_index(self, dataset: Dataset) -> None:
        if self._index and dataset.id in self._outcomes and (listed := self._index.dataset(dataset.id)):
            self._index.learn(listed, availability_of(listed, self._outcomes[dataset.id], self._most_files))
