"""One worker process, as the server sees it."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from app.workers.process import LENGTH, MEMORY_VARIABLE, serve

# Workers handle third-party files and SQL, so they inherit no secrets.
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "TEMP", "SYSTEMROOT", "PYTHONPATH", "LD_LIBRARY_PATH")
# The memory cap also counts thread stacks, arenas, and what polars' allocator would keep mapped after freeing it.
_FRUGAL = {
    "POLARS_MAX_THREADS": "2",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",
    "_RJEM_MALLOC_CONF": "retain:false,narenas:1,dirty_decay_ms:100,muzzy_decay_ms:0",
}


class Worker:
    def __init__(self, process: asyncio.subprocess.Process, niceness: int) -> None:
        self.process = process
        self.niceness = niceness
        self.idle_timer: asyncio.TimerHandle | None = None
        self.shares_libraries = True
        self.is_ready = False
        self.is_used = False

    @classmethod
    async def start(cls, warm_up: Callable[[], object], memory_mb: int, niceness: int) -> Self:
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", f"from {serve.__module__} import serve; serve()"),
            *(str(niceness), warm_up.__module__, warm_up.__name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=inherited | _FRUGAL | {MEMORY_VARIABLE: str(memory_mb)},
            # Ctrl-C is for the server, which then ends its workers. In a session of its own, Linux would give a worker
            # an equal share of the processor whatever its niceness.
            process_group=0,
        )
        return cls(process, niceness)

    @property
    def pid(self) -> int:
        return self.process.pid

    async def do(self, job: object, seconds: float) -> tuple[BaseException | None, object]:
        """The job's error or its result. The time that the process takes to start is not the job's."""
        if not self.is_ready:
            await self._receive()
            self.is_ready = True
        assert self.process.stdin
        async with asyncio.timeout(seconds):
            payload = pickle.dumps(job)
            self.process.stdin.write(LENGTH.pack(len(payload)) + payload)
            await self.process.stdin.drain()
            error, result = await self._receive()
        return error, result

    async def _receive(self) -> Any:
        assert self.process.stdout
        (length,) = LENGTH.unpack(await self.process.stdout.readexactly(LENGTH.size))
        return pickle.loads(await self.process.stdout.readexactly(length))

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
