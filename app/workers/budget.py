"""The memory that the server and all its workers may use together.

A job waits until there is room. Idle workers make way for it, and when running jobs outgrow the budget after all, the
largest is stopped, to be run again by itself.
"""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass

from app.workers.memory import private_mb, release_memory, used_mb
from app.workers.worker import Worker

# The rest is for what grows between two looks, and for the kernel.
_USABLE_SHARE, _LEAST_RESERVE_MB = 0.88, 75
# A job that runs by itself cannot be helped by stopping it, and the kernel can drop mapped files for it.
_SHARE_OF_RESERVE_FOR_THE_LAST = 0.5
_LOOK_SECONDS = 0.02
# A worker that has just started holds about this much, and an ordinary job adds the second figure.
_WORKER_MB, _JOB_MB = 90, 40


@dataclass(eq=False)
class Turn:
    """One job's time in a worker."""

    is_alone: bool
    worker: Worker | None = None
    is_stopped: bool = False


class Budget:
    def __init__(self, megabytes: float) -> None:
        self.megabytes = megabytes
        self._usable = min(_USABLE_SHARE * megabytes, megabytes - _LEAST_RESERVE_MB)
        self._turns: list[Turn] = []
        self._idle: dict[Worker, Callable[[Worker], None]] = {}
        """Longest idle first, with the way to end each."""
        self._waiting_to_be_alone = 0
        self._next_look: asyncio.TimerHandle | None = None

    def rest(self, worker: Worker, end: Callable[[Worker], None]) -> None:
        self._idle[worker] = end

    def forget(self, worker: Worker) -> None:
        self._idle.pop(worker, None)

    def has_room_to_spare(self) -> bool:
        """For a worker that no job needs yet, beside another with a large job, which would otherwise end it unused."""
        return self._free() >= 3 * _WORKER_MB

    @asynccontextmanager
    async def turn(self, own_idle: Collection[Worker], is_alone: bool) -> AsyncIterator[Turn]:
        """`own_idle` are the workers that could take the job."""
        self._waiting_to_be_alone += is_alone
        try:
            while not (self._clear() if is_alone else self._make_room(own_idle)):
                await asyncio.sleep(_LOOK_SECONDS)
        finally:
            self._waiting_to_be_alone -= is_alone
        turn = Turn(is_alone)
        self._turns.append(turn)
        self._look_soon()
        try:
            yield turn
        finally:
            self._turns.remove(turn)

    def _free(self) -> float:
        running = [turn.worker for turn in self._turns if turn.worker and not turn.is_stopped]
        starting = sum(not (turn.worker and turn.worker.is_ready) for turn in self._turns)
        ready = [worker for worker in (*running, *self._idle) if worker.is_ready]
        alike = used_mb([os.getpid(), *(worker.pid for worker in ready if worker.shares_libraries)])
        apart = sum(used_mb([worker.pid]) for worker in ready if not worker.shares_libraries)
        return self._usable - alike - apart - starting * _WORKER_MB

    def _end_one_idle(self, but: Collection[Worker] = ()) -> bool:
        """Of the least urgent lane."""
        worker = max((idle for idle in self._idle if idle not in but), key=lambda idle: idle.niceness, default=None)
        if worker:
            self._idle[worker](worker)
        return worker is not None

    def _clear(self) -> bool:
        if self._turns:
            return False
        while self._end_one_idle():
            pass
        release_memory()
        return True

    def _make_room(self, own_idle: Collection[Worker]) -> bool:
        if self._waiting_to_be_alone or any(turn.is_alone for turn in self._turns):
            return False
        while self._free() < _JOB_MB + (0 if own_idle else _WORKER_MB):
            if not self._end_one_idle(but=list(own_idle)[-1:]):
                return not self._turns
        return True

    def _look_soon(self) -> None:
        if self._turns and not self._next_look:
            self._next_look = asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._look)

    def _look(self) -> None:
        self._next_look = None
        while (free := self._free()) < _JOB_MB and self._end_one_idle():
            pass
        running = {turn.worker: turn for turn in self._turns if turn.worker and not turn.is_stopped}
        leeway = _SHARE_OF_RESERVE_FOR_THE_LAST * (self.megabytes - self._usable) if len(running) == 1 else 0
        if free < -leeway and running:
            largest = max(running, key=lambda worker: private_mb(worker.pid))
            running[largest].is_stopped = True
            largest.kill()
        self._look_soon()
