"""The local copy of the catalogue: saved to disk, refreshed in the background, swapped whole."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar
from urllib.parse import unquote

from pydantic import TypeAdapter, ValidationError

from app.cache.kept import KeptFile
from app.catalog.ckan import Ckan
from app.catalog.models import Dataset
from app.catalog.twins import wfs_twins
from app.core.failures import Failure, NotFound, Upstream
from app.core.messages import duration, listed, say
from app.core.remarks import Remark, warning
from app.core.settings import Settings
from app.core.spelling import nearest, shorten
from app.wording import word
from app.workers.flights import StillLoading

Index = TypeVar("Index")

log = logging.getLogger(__name__)
_FILE_NAME = "catalog-2.json"
_FIRST_RETRY_SECONDS = 5
_SAVED = TypeAdapter(tuple[float, list[Dataset]])


def _key(reference: str) -> str:
    key = reference.strip()
    return unquote(key.partition("?")[0].partition("#")[0].rstrip("/").rpartition("/")[2]) if "/" in key else key


@dataclass(frozen=True)
class Snapshot(Generic[Index]):
    fetched_at: float
    datasets: Sequence[Dataset]
    by_key: dict[str, Dataset]
    index: Index
    wfs_twins: dict[str, Dataset]

    @property
    def age(self) -> float:
        return time.time() - self.fetched_at


class Catalog(Generic[Index]):
    def __init__(
        self, settings: Settings, ckan: Ckan, folder: Path, build_index: Callable[[Sequence[Dataset]], Index]
    ) -> None:
        self._settings = settings
        self._ckan = ckan
        self._file = KeptFile(folder / _FILE_NAME, "The catalogue")
        self._build_index = build_index
        self.settled = asyncio.Event()
        self._trouble: Failure | None = None
        self.snapshot: Snapshot[Index] | None = None

    async def keep_fresh(self) -> None:
        """Runs for the server's lifetime."""
        self.snapshot = await asyncio.to_thread(self._restore)
        period, retry = self._settings.catalog_refresh_seconds, _FIRST_RETRY_SECONDS
        while True:
            if self.snapshot:
                self.settled.set()
                await asyncio.sleep(period - self.snapshot.age)
            try:
                known = self.snapshot.by_key if self.snapshot else None
                self.snapshot = await asyncio.to_thread(self._adopt, await self._ckan.all_datasets(known))
                self._trouble, retry = None, _FIRST_RETRY_SECONDS
            except Exception as error:
                self._trouble = error if isinstance(error, Failure) else Upstream("own-fault")
                log.warning(
                    "The catalogue could not be fetched: %s", word(self._trouble), exc_info=error is not self._trouble
                )
                self.settled.set()
                await asyncio.sleep(min(retry, period))
                retry = min(retry * 2, 300)

    async def current(self) -> Snapshot[Index]:
        if not self.settled.is_set():
            try:
                await asyncio.wait_for(self.settled.wait(), self._settings.wait_seconds)
            except TimeoutError:
                raise StillLoading(say("status-catalog")) from None
        if not self.snapshot:
            raise Upstream("no-catalog", cause=self._trouble.cause if self._trouble else "")
        return self.snapshot

    @property
    def remarks(self) -> list[Remark]:
        if not self.snapshot:
            return []
        age = self.snapshot.age
        if self._trouble:
            return [warning("catalog-saved-copy", age=duration(age), cause=self._trouble.cause)]
        is_overdue = age > 2 * self._settings.catalog_refresh_seconds
        return [warning("catalog-overdue", age=duration(age))] if is_overdue else []

    def listed(self, reference: str) -> Dataset | None:
        """Like `dataset`, without asking the portal."""
        key, by_key = _key(reference), self.snapshot.by_key if self.snapshot else {}
        return by_key.get(key) or by_key.get(key.lower())

    async def dataset(self, reference: str) -> Dataset:
        """Find a dataset by its name, id or page URL."""
        key, snapshot = _key(reference), await self.current()
        if known := self.listed(reference):
            return known
        trouble = None
        try:
            if key and (newcomer := await self._ckan.dataset(key)):
                return newcomer
        except Failure as failure:
            trouble = failure
        close = nearest(key, (dataset.name for dataset in snapshot.datasets))
        advice = say("nearest-datasets", ids=listed(close)) if close else say("search-for-dataset")
        if trouble:
            raise Upstream("dataset-not-in-copy", id=shorten(key, 200), cause=trouble.cause).adding(advice)
        raise NotFound("no-such-dataset", id=shorten(key, 200)).adding(advice)

    def wfs_twin(self, dataset: Dataset) -> Dataset | None:
        """The dataset that has the data behind this one's map pictures."""
        return self.snapshot.wfs_twins.get(dataset.id) if self.snapshot else None

    def save_if_missing(self) -> None:
        """Blocks."""
        if snapshot := self.snapshot:
            self._file.restore(lambda: _SAVED.dump_json((snapshot.fetched_at, list(snapshot.datasets))))

    def _snapshot(self, fetched_at: float, datasets: list[Dataset]) -> Snapshot[Index]:
        by_key = {key: dataset for dataset in datasets for key in (dataset.id, dataset.name)}
        return Snapshot(fetched_at, datasets, by_key, self._build_index(datasets), wfs_twins(datasets))

    def _restore(self) -> Snapshot[Index] | None:
        try:
            return self._snapshot(*_SAVED.validate_json(self._file.path.read_bytes()))
        except (OSError, ValidationError):
            return None

    def _adopt(self, datasets: list[Dataset]) -> Snapshot[Index]:
        now = time.time()
        self._file.write(_SAVED.dump_json((now, datasets)))
        if self.snapshot and self.snapshot.datasets == datasets:
            return replace(self.snapshot, fetched_at=now)
        return self._snapshot(now, datasets)
