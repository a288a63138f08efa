"""How much memory is in use, and giving it back, which neither Python nor glibc does by itself after a burst."""

import asyncio
import ctypes
import gc
import io
import mmap
import platform
from collections.abc import Iterable

_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_PERIOD_SECONDS = 15
_FIGURES_BYTES = 200
_PAGE_MB = mmap.PAGESIZE / 1e6


def release_memory() -> None:
    # Ended sessions and syntax trees are reference cycles, and a quiet process never collects old ones.
    gc.collect()
    if _LIBC:
        _LIBC.malloc_trim(0)


async def release_memory_forever() -> None:
    while True:
        await asyncio.sleep(_PERIOD_SECONDS)
        release_memory()


def _resident_mb(pid: int) -> tuple[float, float]:
    """What a process has to itself, and the pages of files that it maps. Nothing, where there is no /proc."""
    try:
        # Asked for each process before every job, where a Path and a buffer would cost more than the reading.
        with io.FileIO(f"/proc/{pid}/statm") as figures:
            resident, mapped = map(int, figures.read(_FIGURES_BYTES).split()[1:3])
    except (OSError, ValueError):
        return 0, 0
    return (resident - mapped) * _PAGE_MB, mapped * _PAGE_MB


def private_mb(pid: int) -> float:
    return _resident_mb(pid)[0]


def used_mb(pids: Iterable[int]) -> float:
    """Of processes that map much the same libraries, which are in memory only once."""
    private, mapped = zip(*map(_resident_mb, pids), strict=True)
    return float(sum(private) + max(mapped))
