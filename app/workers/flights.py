"""Loads that concurrent callers share, and that go on when a caller leaves."""

import asyncio
import contextvars
import time
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from cachetools import TTLCache

from app.core.failures import Busy
from app.core.messages import Message

T = TypeVar("T")

_PROGRESS_SECONDS = 1.0
_UNCLAIMED_SECONDS = 120


@dataclass
class Call:
    """What the layers below may know of the call that they work for."""

    deadline: float | None = None
    report: Callable[[Message], Awaitable[None]] | None = None
    cache_hit: bool | None = None


current_call: contextvars.ContextVar[Call | None] = contextvars.ContextVar("current_call", default=None)


class StillLoading(Exception):
    """The call's patience ran out while the load goes on."""

    def __init__(self, status: Message) -> None:
        super().__init__(status.code)
        self.status = status


@dataclass
class _Flight:
    status: Message
    waiters: int = 0
    task: asyncio.Task[Any] = field(init=False)


_current_flight: contextvars.ContextVar[_Flight] = contextvars.ContextVar("current_flight")


def report_status(status: Message) -> None:
    if flight := _current_flight.get(None):
        flight.status = status


def record_cache(hit: bool) -> None:
    if call := current_call.get():
        call.cache_hit = hit and call.cache_hit is not False


class Flights:
    def __init__(self, most: int) -> None:
        self._most = most
        self._running: dict[Hashable, _Flight] = {}
        # Without this, a caller who comes back would start a failing load again and again, and never hear why.
        self._unclaimed: TTLCache[Hashable, BaseException] = TTLCache(256, _UNCLAIMED_SECONDS)

    async def join(self, key: Hashable, status: Message, start: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Wait for the load named `key`, starting it unless it is under way."""
        record_cache(hit=False)
        if error := self._unclaimed.pop(key, None):
            raise error
        flight = self._running.get(key) or self._launch(key, status, start)
        call = current_call.get() or Call()
        flight.waiters += 1
        try:
            while not flight.task.done():
                patience = _PROGRESS_SECONDS if call.deadline is None else call.deadline - time.monotonic()
                if patience <= 0:
                    raise StillLoading(flight.status)
                await asyncio.wait([flight.task], timeout=min(patience, _PROGRESS_SECONDS))
                if call.report and not flight.task.done():
                    await call.report(flight.status)
        finally:
            flight.waiters -= 1
        return cast(T, flight.task.result())

    async def close(self) -> None:
        tasks = [flight.task for flight in self._running.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _launch(self, key: Hashable, status: Message, start: Callable[[], Coroutine[Any, Any, Any]]) -> _Flight:
        # A load that is part of another was admitted with it.
        if len(self._running) >= self._most and not _current_flight.get(None):
            raise Busy("server-busy")
        flight = self._running[key] = _Flight(status)
        context = contextvars.Context()
        context.run(_current_flight.set, flight)
        flight.task = asyncio.create_task(start(), context=context)

        def land(task: asyncio.Task[Any]) -> None:
            del self._running[key]
            if not task.cancelled() and (error := task.exception()) and not flight.waiters:
                self._unclaimed[key] = error

        flight.task.add_done_callback(land)
        return flight


async def together(*works: Awaitable[T]) -> list[T]:
    """Like `asyncio.gather`, but the first failure cancels the rest."""
    if len(works) < 2:
        return [await work for work in works]
    tasks = [asyncio.ensure_future(work) for work in works]
    try:
        return list(await asyncio.gather(*tasks))
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise
