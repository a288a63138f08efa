"""How much memory there is, and giving it back, which neither Python nor glibc does by itself after a burst."""

import asyncio
import ctypes
import gc
import os
import platform
from contextlib import suppress
from pathlib import Path

_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_PERIOD_SECONDS = 15
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def release_memory() -> None:
    # Ended sessions and syntax trees are reference cycles, and a quiet process never collects old ones.
    gc.collect()
    if _LIBC:
        _LIBC.malloc_trim(0)


async def release_memory_forever() -> None:
    while True:
        await asyncio.sleep(_PERIOD_SECONDS)
        release_memory()


def memory_limit_mb() -> float | None:
    """What this process and its children may use: the container's limit, or else the machine's memory."""
    limits = []
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(file.read_text()))
    return min(limits) / 1e6 if limits else None
