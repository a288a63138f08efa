"""Gets an entry from the cache, or has it made once for all who ask."""

import asyncio
import errno
import os
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from cachetools import TTLCache

from app.cache.files import E
from app.cache.folder import Cache
from app.core.failures import Busy, DamagedEntry, Failure, NoData, TimedOut, Upstream
from app.core.messages import Message, duration
from app.core.remarks import Remark, warning
from app.workers.flights import Flights, record_cache

T = TypeVar("T")

SOURCE_TROUBLE = (Upstream, TimedOut, Busy, NoData)
_PAUSE_AFTER_TROUBLE_SECONDS = 60
_REBUILDS = 3
# Deleting a large folder takes a while, and until it is done it takes new files with it.
_PAUSES_AFTER_DELETION = (0, 0.1, 0.5, 2)
_GLANCE_SECONDS = 0.1
_UNWRITABLE = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.EIO}


@dataclass(frozen=True)
class Found(Generic[E]):
    entry: E
    cached: bool
    remarks: tuple[Remark, ...] = ()


class Store:
    def __init__(self, cache: Cache, flights: Flights) -> None:
        self.cache = cache
        self._flights = flights
        self._trouble: TTLCache[str, Failure] = TTLCache(1_000, _PAUSE_AFTER_TROUBLE_SECONDS)
        self._building = 0
        self._built_at = float("-inf")

    async def quiet(self, seconds: float) -> None:
        """Returns once nothing has been fetched or made for so long. Work that nobody waits for goes after this."""
        while self._building or time.monotonic() - self._built_at < seconds:
            await asyncio.sleep(_GLANCE_SECONDS)

    async def get(
        self,
        key: str,
        kind: type[E],
        status: Message,
        make: Callable[[Path, E | None], Awaitable[E]],
        fresh_seconds: float = float("inf"),
    ) -> Found[E]:
        """`make` gets a scratch folder and the outdated entry, if any. If it fails, that one is served with its age."""
        old = self.cache.get(key, kind)
        if old and time.time() - old.fetched_at < fresh_seconds:
            record_cache(hit=True)
            return Found(old, cached=True)

        async def build() -> E:
            self._building += 1
            try:
                with self.cache.scratch() as folder:
                    entry = self.cache.put(key, await make(folder, old))
                await self.cache.make_room()
                return entry
            finally:
                self._building -= 1
                self._built_at = time.monotonic()

        if not old or not (trouble := self._trouble.get(key)):
            try:
                return Found(await self._flights.join(key, status, build), cached=False)
            except SOURCE_TROUBLE as failure:
                if not old or isinstance(failure, DamagedEntry):
                    raise
                trouble = self._trouble[key] = failure
        age = duration(time.time() - old.fetched_at)
        return Found(old, True, (warning("saved-copy", age=age, cause=trouble.cause),))

    async def with_repairs(self, work: Callable[[], Awaitable[T]]) -> T:
        """Do work that uses the cache, and again if an entry is damaged, or the folder is deleted or unwritable."""
        pauses, rebuilds, has_moved = iter(_PAUSES_AFTER_DELETION), 0, False
        while rebuilds < _REBUILDS:
            folder = self.cache.folder
            try:
                return await work()
            except DamagedEntry as damaged:
                if damaged.path.exists():
                    self.cache.discard(damaged.path)
                    rebuilds += 1
                    continue
            except FileNotFoundError:
                pass
            except OSError as error:
                if error.errno not in _UNWRITABLE:
                    raise
                if has_moved:
                    raise Upstream("cache-not-writable", reason=os.strerror(error.errno)) from None
                self.cache.relocate(error, folder)
                has_moved = True
                continue
            if (pause := next(pauses, None)) is None:
                break
            await asyncio.sleep(pause)
        raise Upstream("cache-unusable")
