"""The inside of a worker process."""

import gc
import os
import pickle
import struct
import sys
import time
import traceback
from importlib import import_module

from app.core.failures import Failure
from app.workers.memory import release_memory

MEMORY_VARIABLE = "WORKER_MEMORY_MB"
_WORK_BETWEEN_RELEASES_SECONDS = 1
LENGTH = struct.Struct("!Q")


class WorkerCrash(Exception):
    """A bug in a job; the message is the worker's traceback."""


def memory_cap_mb() -> int:
    """In a worker, the memory that it may use."""
    return int(os.environ.get(MEMORY_VARIABLE, 1_000))


def _confine(memory_mb: int, niceness: int) -> None:
    if sys.platform == "linux":
        import ctypes
        import resource
        import signal

        # RLIMIT_AS would crash vl-convert and GDAL, which reserve far more than they use.
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * 1_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # A runaway query must not outlive a server that was killed.
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
    if sys.platform != "win32":
        os.nice(niceness)


def _outcome(payload: bytes) -> tuple[BaseException | None, object]:
    try:
        job, args, kwargs = pickle.loads(payload)
        return None, job(*args, **kwargs)
    except (Failure, OSError) as error:
        return error, None
    except MemoryError:
        return MemoryError(), None
    except BaseException:  # A panic in a Rust library is no Exception.
        return WorkerCrash(traceback.format_exc()), None


def serve() -> None:
    """A worker's main loop: pickled jobs come on stdin, and their outcomes go to stdout."""
    niceness, module, warm_up = sys.argv[1:]
    jobs, outcomes = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _confine(memory_cap_mb(), int(niceness))
    gc.disable()
    getattr(import_module(module), warm_up)()
    # Parsing makes millions of short-lived objects and next to no cycles.
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()
    payload, released = pickle.dumps("ready"), time.process_time()
    while True:
        outcomes.write(LENGTH.pack(len(payload)) + payload)
        outcomes.flush()
        if time.process_time() > released + _WORK_BETWEEN_RELEASES_SECONDS:
            release_memory()
            released = time.process_time()
        if not (header := jobs.read(LENGTH.size)):
            return
        payload = pickle.dumps(_outcome(jobs.read(LENGTH.unpack(header)[0])))
