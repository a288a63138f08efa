"""Gives freed memory back to the system, which neither Python nor glibc does by itself after a burst."""

import asyncio
import ctypes
import gc
import platform

_PERIOD_SECONDS = 15


async def release_memory_forever() -> None:
    libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
    while True:
        await asyncio.sleep(_PERIOD_SECONDS)
        # Ended sessions are reference cycles that have grown old, and an idle process never collects those.
        gc.collect()
        if libc:
            libc.malloc_trim(0)
