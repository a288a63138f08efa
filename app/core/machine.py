"""How much memory this host gives."""

import os
from contextlib import suppress
from pathlib import Path

_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
_UNKNOWN_MACHINE_BYTES = 4e9


def memory_to_use_mb() -> int:
    """The container's limit, or else half of the machine's memory, which other programs need too."""
    machine = _UNKNOWN_MACHINE_BYTES
    with suppress(AttributeError, ValueError, OSError):
        machine = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            if (limit := int(file.read_text())) < machine:
                return limit // 1_000_000
    return int(machine / 2e6)
