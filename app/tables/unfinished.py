"""Keeps the pages of a layer whose load broke off, so that the next call goes on from there."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from app.cache.folder import Cache
from app.cache.store import SOURCE_TROUBLE
from app.wfs.client import Arrived


class UnfinishedLoads:
    def __init__(self, cache: Cache, seconds: float) -> None:
        self._cache = cache
        self._seconds = seconds
        self._kept: dict[str, tuple[Arrived, asyncio.TimerHandle]] = {}

    @contextmanager
    def resumed(self, key: str) -> Iterator[Arrived]:
        arrived = self._take(key) if key in self._kept else Arrived(self._cache.new_folder())
        try:
            yield arrived
        except SOURCE_TROUBLE:
            if arrived.pages:
                self._kept[key] = arrived, asyncio.get_running_loop().call_later(self._seconds, self._drop, key)
            raise
        finally:
            if key not in self._kept:
                shutil.rmtree(arrived.folder, ignore_errors=True)

    def close(self) -> None:
        for key in list(self._kept):
            self._drop(key)

    def _take(self, key: str) -> Arrived:
        arrived, expiry = self._kept.pop(key)
        expiry.cancel()
        return arrived

    def _drop(self, key: str) -> None:
        shutil.rmtree(self._take(key).folder, ignore_errors=True)
