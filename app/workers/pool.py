"""Warm worker processes with a memory cap, killed at their deadline and ended when idle."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar, cast

from app.core.failures import Busy, TimedOut, TooLarge
from app.workers.process import LENGTH, MEMORY_VARIABLE, serve

P = ParamSpec("P")
T = TypeVar("T")

# Workers handle third-party files and SQL, so they inherit no secrets.
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "TEMP", "SYSTEMROOT", "PYTHONPATH", "LD_LIBRARY_PATH")
# The memory cap also counts thread stacks, arenas, and what polars' allocator would keep mapped after freeing it.
_FRUGAL = {
    "POLARS_MAX_THREADS": "2",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",
    "_RJEM_MALLOC_CONF": "retain:false,narenas:1",
}


@dataclass(frozen=True)
class Lane:
    """A kind of work with processes of its own, so that slow loads never hold up small queries."""

    size: int
    seconds: float
    memory_mb: int
    idle_seconds: float
    warm_up: Callable[[], object]
    max_waiting: int | None = None
    niceness: int = 0


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.idle_timer: asyncio.TimerHandle | None = None

    async def send(self, job: object) -> None:
        assert self.process.stdin
        payload = pickle.dumps(job)
        self.process.stdin.write(LENGTH.pack(len(payload)) + payload)
        await self.process.stdin.drain()

    async def receive(self) -> Any:
        assert self.process.stdout
        (length,) = LENGTH.unpack(await self.process.stdout.readexactly(LENGTH.size))
        return pickle.loads(await self.process.stdout.readexactly(length))


class WorkerPool:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._slots = asyncio.Semaphore(lane.size)
        self._admitted = 0
        self._idle: list[_Worker] = []
        self._alive: set[_Worker] = set()
        self._chores: set[asyncio.Task[Any]] = set()

    @property
    def pids(self) -> list[int]:
        return [worker.process.pid for worker in self._alive]

    def warm(self) -> None:
        """Start a worker in the background, so that it is ready when its job comes."""
        if not self._alive and not self._admitted:
            self._chore(self.run(os.getpid))

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        lane = self._lane
        if lane.max_waiting is not None and self._admitted >= lane.size + lane.max_waiting:
            raise Busy("server-busy")
        self._admitted += 1
        try:
            await self._wait_for_slot()
            try:
                return cast(T, await self._run((job, args, kwargs)))
            finally:
                self._slots.release()
        finally:
            self._admitted -= 1

    async def close(self) -> None:
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        for worker in list(self._alive):
            self._end(worker)
        await asyncio.gather(*self._chores, return_exceptions=True)

    async def _wait_for_slot(self) -> None:
        try:
            async with asyncio.timeout(None if self._lane.max_waiting is None else self._lane.seconds):
                await self._slots.acquire()
        except TimeoutError:
            raise Busy("server-busy") from None

    async def _run(self, job: object) -> object:
        worker = await self._take()
        try:
            async with asyncio.timeout(self._lane.seconds):
                await worker.send(job)
                error, result = await worker.receive()
        except BaseException as interruption:
            self._end(worker)
            if isinstance(interruption, TimeoutError):
                raise TimedOut("work-timed-out", seconds=self._lane.seconds) from None
            if isinstance(interruption, EOFError | ConnectionError):
                raise self._out_of_memory() from None
            raise
        if isinstance(error, MemoryError):
            self._end(worker)
            raise self._out_of_memory()
        worker.idle_timer = asyncio.get_running_loop().call_later(self._lane.idle_seconds, self._end, worker)
        self._idle.append(worker)
        if error:
            raise error
        return result

    def _out_of_memory(self) -> TooLarge:
        return TooLarge("worker-died", megabytes=self._lane.memory_mb)

    async def _take(self) -> _Worker:
        while self._idle:
            worker = self._idle.pop()
            assert worker.idle_timer
            worker.idle_timer.cancel()
            if worker.process.returncode is None:
                return worker
            self._end(worker)
        lane = self._lane
        command = [sys.executable, "-P", "-c", f"from {serve.__module__} import serve; serve()"]
        process = await asyncio.create_subprocess_exec(
            *command,
            *map(str, (lane.niceness, lane.warm_up.__module__, lane.warm_up.__name__)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env={name: os.environ[name] for name in _INHERITED if name in os.environ}
            | _FRUGAL
            | {MEMORY_VARIABLE: str(lane.memory_mb)},
            # Ctrl-C is for the server, which then ends its workers.
            start_new_session=True,
        )
        worker = _Worker(process)
        self._alive.add(worker)
        try:
            await worker.receive()
        except EOFError:
            self._end(worker)
            raise self._out_of_memory() from None
        except BaseException:
            self._end(worker)
            raise
        return worker

    def _end(self, worker: _Worker) -> None:
        if worker not in self._alive:
            return
        self._alive.remove(worker)
        if worker in self._idle:
            self._idle.remove(worker)
        if worker.idle_timer:
            worker.idle_timer.cancel()
        with suppress(ProcessLookupError):
            worker.process.kill()
        assert worker.process.stdin
        worker.process.stdin.close()
        self._chore(worker.process.communicate())

    def _chore(self, work: Any) -> None:
        task = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
