"""Gives freed memory back to the system, which neither Python nor glibc does by itself after a burst."""

import asyncio
import ctypes
import gc
import platform

_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_PERIOD_SECONDS = 15


def release_memory() -> None:
    # Ended sessions and syntax trees are reference cycles, and a quiet process never collects old ones.
    gc.collect()
    if _LIBC:
        _LIBC.malloc_trim(0)


async def release_memory_forever() -> None:
    while True:
        await asyncio.sleep(_PERIOD_SECONDS)
        release_memory()
