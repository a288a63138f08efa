"""Decides which datasets are due, and visits them: a few hosts side by side, and each host's one after another."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import httpx2

from app.cache.files import digest
from app.catalog.copy import Catalog
from app.catalog.models import Dataset, Resource
from app.core.failures import Failure, Upstream
from app.core.settings import Settings
from app.crawl.findings import Findings
from app.crawl.ledger import Ledger, Reading, Visit
from app.crawl.outcomes import ACCESS, Outcome, Result, is_other_format_of, result_of, worth_reading
from app.crawl.reader import ResourceReader
from app.net.client import parse_url
from app.net.polite import LONGEST_WAIT_SECONDS, PoliteClient
from app.search.access import Access
from app.search.cards import Card
from app.search.index import SearchIndex
from app.workers.flights import together

log = logging.getLogger(__name__)
_HOSTS_AT_A_TIME = 4
_ROUND_SECONDS, _GLANCE_SECONDS = 600, 1
# A dataset during whose visit the process ended so often may be the reason, and waits like one whose host failed.
_MOST_UNFINISHED = 2
# After a failure, each further try waits so many times as long as the last.
_BACKOFF, _MOST_BACKOFFS = 4, 10


class Progress(NamedTuple):
    """In datasets."""

    done: int
    pending: int


def _stamp(dataset: Dataset) -> str:
    return digest(dataset.modified, [(r.id, r.url, r.format) for r in dataset.resources])


class Crawler:
    def __init__(
        self,
        settings: Settings,
        catalog: Catalog[SearchIndex],
        findings: Findings,
        http: PoliteClient,
        reader: ResourceReader,
    ) -> None:
        self._settings = settings
        self._catalog = catalog
        self._findings = findings
        self._http = http
        self._reader = reader
        self._total = self._unvisited = 0
        self._is_in_a_round = False

    @property
    def progress(self) -> Progress:
        """The last dataset stays pending until search knows of it."""
        pending = max(self._unvisited, min(int(self._is_in_a_round), self._total))
        return Progress(self._total - pending, pending)

    def resources(self, dataset: Dataset) -> list[Resource]:
        return worth_reading(dataset, self._settings.crawl_files)

    async def keep_crawling(self) -> None:
        """Runs for the server's lifetime: a round now and then, and whenever the catalogue has changed."""
        await self._catalog.settled.wait()
        while True:
            datasets = self._listed()
            try:
                if datasets:
                    await self._forget_all_but(datasets)
                    await self.crawl(datasets)
            except Exception:
                log.exception("The crawl broke off, and goes on later")
            resume = time.monotonic() + min(_ROUND_SECONDS, self._settings.crawl_retry_seconds)
            while time.monotonic() < resume and self._listed() is datasets:
                await asyncio.sleep(_GLANCE_SECONDS)

    async def crawl(self, datasets: Sequence[Dataset]) -> None:
        """One round. It leaves pending only the datasets of hosts that have asked for a long pause."""
        visits = await self._findings.in_ledger(Ledger.visits)
        total, by_host = await asyncio.to_thread(self._plan, datasets, visits)
        self._total, self._unvisited, self._is_in_a_round = total, sum(map(len, by_host)), True
        turns = asyncio.Semaphore(_HOSTS_AT_A_TIME)

        async def visit_all(due: list[Dataset]) -> None:
            async with turns:
                for dataset in due:
                    if not (url := self._first_url(dataset)) or self._http.asked_to_wait(url) <= LONGEST_WAIT_SECONDS:
                        await self._visit(dataset)
                        self._unvisited -= 1

        try:
            await together(*map(visit_all, by_host))
            await self._findings.catch_up()
        finally:
            self._is_in_a_round = False

    def _listed(self) -> Sequence[Dataset]:
        return self._catalog.snapshot.datasets if self._catalog.snapshot else ()

    async def _forget_all_but(self, datasets: Sequence[Dataset]) -> None:
        """Not at once, since the portal now and then leaves a dataset out."""
        listed, long_ago = {dataset.id for dataset in datasets}, time.time() - self._settings.crawl_again_seconds
        visits = await self._findings.in_ledger(Ledger.visits)
        if gone := [id for id, visit in visits.items() if id not in listed and visit.at < long_ago]:
            await self._findings.in_ledger(lambda ledger: ledger.forget(gone))

    def _first_url(self, dataset: Dataset) -> httpx2.URL | None:
        try:
            return parse_url(self.resources(dataset)[0].url)
        except Upstream:
            return None

    def _plan(self, datasets: Sequence[Dataset], visits: dict[str, Visit]) -> tuple[int, list[list[Dataset]]]:
        """How many there are to read, and those due by host: the unread first, and of those the likely and new."""
        readable = [dataset for dataset in datasets if self.resources(dataset)]
        due = [dataset for dataset in readable if self._is_due(dataset, visits.get(dataset.id))]
        due.sort(key=lambda dataset: (dataset.readable, dataset.modified), reverse=True)
        by_host: defaultdict[str, list[Dataset]] = defaultdict(list)
        for dataset in sorted(due, key=lambda dataset: visits[dataset.id].at if dataset.id in visits else 0):
            url = self._first_url(dataset)
            by_host[url.host if url else ""].append(dataset)
        # The longest queue decides when the round ends.
        return len(readable), sorted(by_host.values(), key=len, reverse=True)

    def _is_due(self, dataset: Dataset, visit: Visit | None) -> bool:
        if not visit:
            return True
        settings, age = self._settings, time.time() - visit.at
        if visit.unfinished:
            return visit.unfinished < _MOST_UNFINISHED or age > settings.crawl_retry_seconds
        outcomes = self._findings.outcomes_of(dataset).values()
        failed_a_user = any(outcome.at > visit.at and outcome.result is not Result.OPENED for outcome in outcomes)
        lasts = settings.crawl_again_seconds
        if troubles := visit.troubles or failed_a_user:
            lasts = min(lasts, settings.crawl_retry_seconds * _BACKOFF ** min(troubles - 1, _MOST_BACKOFFS))
        return visit.stamp != _stamp(dataset) or age > lasts

    async def _visit(self, dataset: Dataset) -> None:
        await self._findings.in_ledger(lambda ledger: ledger.begin_visit(dataset.id))
        opened: list[Resource] = []
        results: set[Result] = set()
        for resource in self.resources(dataset):
            if any(is_other_format_of(resource, other) for other in opened):
                continue
            cards, tried = await self._try(dataset, resource)
            opened += [resource] * (tried.result is Result.OPENED)
            results.add(tried.result)
            is_final = tried.result in ACCESS and not tried.result.may_pass
            outcome = self._findings.note(dataset, resource.id, tried)
            await self._findings.save(Reading(dataset.id, resource.id, outcome, cards, replaces_cards=is_final))
        # During maintenance, a host's links look dead.
        looks_dead = not opened and any(ACCESS.get(result) is Access.DEAD for result in results)
        had_trouble = looks_dead or any(result.may_pass for result in results)
        await self._findings.in_ledger(lambda ledger: ledger.end_visit(dataset.id, _stamp(dataset), had_trouble))

    async def _try(self, dataset: Dataset, resource: Resource) -> tuple[list[Card], Outcome]:
        try:
            cards = await self._reader.cards(dataset, resource)
            return cards, Outcome(resource.url, Result.OPENED, time.time())
        except Failure as failure:
            result, code = result_of(failure), failure.code
        except OSError as error:
            log.warning("The crawler could not keep a file of %s: %s", dataset.name, error)
            result, code = Result.PUT_OFF, "cache-unusable"
        except Exception:
            log.exception("The crawler failed on %s", dataset.name)
            result, code = Result.PUT_OFF, "own-fault"
        return [], Outcome(resource.url, result, time.time(), code)
