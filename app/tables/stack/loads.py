"""Loads the parts of one stack: a few at a time, and filtered at the source where that is possible."""

import asyncio
import time
from collections.abc import Awaitable, Callable, MutableMapping

from app.cache.store import SOURCE_TROUBLE
from app.core.failures import Busy, DamagedEntry, Failure, Invalid
from app.core.table import TABLE_NAME
from app.tables.address import TableRef
from app.tables.stack.pieces import RESOURCE_NAME, YEAR
from app.tables.table import Table

Window = tuple[int, int] | None
Load = Callable[[TableRef, Window], Awaitable[Table]]

# As many as one host is asked at a time, which leaves most of the server's loads to other callers.
_SIDE_BY_SIDE = 4
_SLOW_SECONDS = 3


class Loads:
    def __init__(self, load: Load, whole: TableRef, slow_failures: MutableMapping[str, Failure]) -> None:
        self._load = load
        self._slow_failures = slow_failures
        self._lanes = _SIDE_BY_SIDE
        self._turns = asyncio.Semaphore(_SIDE_BY_SIDE)
        made_here = (YEAR if whole.years else "", RESOURCE_NAME, TABLE_NAME)
        self._where = {name: value for name, value in (whole.where or {}).items() if name.lower() not in made_here}
        self._bbox = whole.bbox
        self.insists_on_where = True
        """If not, a layer that refuses `where`, since it spells an attribute otherwise, is loaded whole."""

    async def load(self, part: TableRef, window: Window) -> Table:
        try:
            return await self._in_its_turn(part, {"where": self._where or None, "bbox": self._bbox}, window)
        except Invalid:
            if self.insists_on_where or not self._where:
                raise
        return await self._in_its_turn(part, {"where": None, "bbox": self._bbox}, window)

    async def _in_its_turn(self, part: TableRef, filters: dict[str, object], window: Window) -> Table:
        """Told that the server or the host is busy, it goes on with one load fewer at a time."""
        ref = part.model_copy(update=filters)
        if known := self._slow_failures.get(key := ref.model_dump_json()):
            raise known.adding()
        while True:
            await self._turns.acquire()
            started, keeps_lane = time.monotonic(), True
            try:
                return await self._load(ref, window)
            except Busy:
                if self._lanes == 1:
                    raise
                self._lanes, keeps_lane = self._lanes - 1, False
            except SOURCE_TROUBLE as failure:
                # Or else each call would wait for the same silent hosts, and none would ever get to the end.
                if time.monotonic() - started > _SLOW_SECONDS and not isinstance(failure, DamagedEntry):
                    self._slow_failures[key] = failure
                raise
            finally:
                if keeps_lane:
                    self._turns.release()
