"""Warm worker processes for one kind of work: killed at their deadline, and ended when idle or in the way."""

import asyncio
import contextvars
import hashlib
import os
import pickle
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar, cast

from cachetools import LRUCache

from app.core.failures import Busy, TimedOut, TooLarge
from app.workers.budget import Budget, Turn
from app.workers.worker import Worker

P = ParamSpec("P")
T = TypeVar("T")

_ASKING_SECONDS = 0.25
_RECALLED_BYTES = 4_000_000
client_has_left: contextvars.ContextVar[Callable[[], Awaitable[bool]] | None] = contextvars.ContextVar(
    "client_has_left", default=None
)
"""Set by whoever answers a request. A shared load does not inherit it, and goes on."""


@dataclass(frozen=True)
class Lane:
    """A kind of work with processes of its own, so that slow loads never hold up small queries."""

    size: int
    seconds: float
    memory_mb: int
    idle_seconds: float
    warm_up: Callable[[], object]
    max_waiting: int | None = None
    waiting_seconds: float | None = None
    niceness: int = 0
    shares_libraries: bool = True
    """Whether its workers map much the same files as the server and the other lanes do."""


class _Crowded(Exception):
    """A job lacked memory that other jobs, or its worker's earlier ones, may have held."""


@asynccontextmanager
async def _while_the_client_waits() -> AsyncIterator[None]:
    async def watch(deadline: asyncio.Timeout, has_left: Callable[[], Awaitable[bool]] | None) -> None:
        while has_left:
            await asyncio.sleep(_ASKING_SECONDS)
            if await has_left():
                return deadline.reschedule(0)

    try:
        async with asyncio.timeout(None) as deadline:
            watching = asyncio.create_task(watch(deadline, client_has_left.get()))
            try:
                yield
            finally:
                watching.cancel()
    except TimeoutError:
        raise Busy("client-left") from None


class WorkerPool:
    def __init__(self, lane: Lane, budget: Budget) -> None:
        self._lane = lane
        self._budget = budget
        self._slots = asyncio.Semaphore(lane.size)
        self._light_slot = asyncio.Semaphore()
        self._admitted = 0
        self._idle: list[Worker] = []
        self._alive: set[Worker] = set()
        self._results = LRUCache[bytes, bytes](_RECALLED_BYTES, getsizeof=len)
        self._warming: asyncio.Task[object] | None = None
        self._chores: set[asyncio.Task[Any]] = set()

    @property
    def pids(self) -> list[int]:
        return [worker.pid for worker in self._alive]

    def warm(self) -> None:
        """Start a worker in the background, so that it is ready when its job comes."""
        if not (self._alive or self._admitted or self._warming) and self._budget.has_room_to_spare():
            self._warming = self._chore(self._attempt((os.getpid, (), {}), is_alone=False))
            self._warming.add_done_callback(self._warmed)

    def _warmed(self, warming: asyncio.Task[object]) -> None:
        self._warming = None
        # The next job meets the same trouble, and has somebody to tell.
        if not warming.cancelled():
            warming.exception()

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return cast(T, await self._admit((job, args, kwargs), self._slots))

    async def run_light(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For a job that is known to be quick. When all workers are taken, one more is there for these alone."""
        slots = self._light_slot if self._slots.locked() else self._slots
        return cast(T, await self._admit((job, args, kwargs), slots))

    async def recall(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Like `run_light`, for a job whose arguments alone decide its result. Asked again, it needs no worker."""
        key = hashlib.sha256(pickle.dumps((job, args, kwargs))).digest()
        if known := self._results.get(key):
            return cast(T, pickle.loads(known))
        result = await self.run_light(job, *args, **kwargs)
        if len(kept := pickle.dumps(result)) <= _RECALLED_BYTES / 10:
            self._results[key] = kept
        return result

    async def close(self) -> None:
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        for worker in list(self._alive):
            self._end(worker)
        await asyncio.gather(*self._chores, return_exceptions=True)

    async def _admit(self, job: object, slots: asyncio.Semaphore) -> object:
        lane = self._lane
        if lane.max_waiting is not None and self._admitted >= lane.size + lane.max_waiting:
            raise Busy("server-busy")
        self._admitted += 1
        try:
            async with _while_the_client_waits(), self._slot(slots):
                if self._warming and (self._admitted == 1 or lane.size == 1):
                    await asyncio.wait([self._warming])
                try:
                    return await self._attempt(job, is_alone=False)
                except _Crowded:
                    return await self._attempt(job, is_alone=True)
        finally:
            self._admitted -= 1

    @asynccontextmanager
    async def _slot(self, slots: asyncio.Semaphore) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._lane.waiting_seconds):
                await slots.acquire()
        except TimeoutError:
            raise Busy("server-busy") from None
        try:
            yield
        finally:
            slots.release()

    async def _attempt(self, job: object, is_alone: bool) -> object:
        async with self._budget.turn(self._idle, is_alone) as turn:
            worker = turn.worker = await self._take()
            try:
                error, result = await worker.do(job, self._lane.seconds)
            except BaseException as interruption:
                self._end(worker)
                if isinstance(interruption, TimeoutError):
                    raise TimedOut("work-timed-out", seconds=self._lane.seconds) from None
                if isinstance(interruption, EOFError | ConnectionError):
                    raise self._out_of_memory(turn, worker) from None
                raise
            if isinstance(error, MemoryError):
                self._end(worker)
                raise self._out_of_memory(turn, worker)
            self._rest(worker, turn)
        if error:
            raise error
        return result

    def _out_of_memory(self, turn: Turn, worker: Worker) -> Exception:
        if not turn.is_alone and (worker.is_used or turn.is_stopped):
            return _Crowded()
        if turn.is_stopped:
            return TooLarge("beyond-the-budget", megabytes=round(self._budget.megabytes))
        return TooLarge("worker-died", megabytes=self._lane.memory_mb)

    async def _take(self) -> Worker:
        while self._idle:
            worker = self._idle.pop()
            assert worker.idle_timer
            worker.idle_timer.cancel()
            self._budget.forget(worker)
            if worker.process.returncode is None:
                return worker
            self._end(worker)
        worker = await Worker.start(self._lane.warm_up, self._lane.memory_mb, self._lane.niceness)
        worker.shares_libraries = self._lane.shares_libraries
        self._alive.add(worker)
        return worker

    def _rest(self, worker: Worker, turn: Turn) -> None:
        if turn.is_stopped:
            return self._end(worker)
        worker.is_used = True
        worker.idle_timer = asyncio.get_running_loop().call_later(self._lane.idle_seconds, self._end, worker)
        self._idle.append(worker)
        self._budget.rest(worker, self._end)

    def _end(self, worker: Worker) -> None:
        if worker not in self._alive:
            return
        self._alive.remove(worker)
        self._budget.forget(worker)
        if worker in self._idle:
            self._idle.remove(worker)
        if worker.idle_timer:
            worker.idle_timer.cancel()
        worker.kill()
        assert worker.process.stdin
        worker.process.stdin.close()
        self._chore(worker.process.communicate())

    def _chore(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        task = asyncio.create_task(work, context=contextvars.Context())
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        return task
