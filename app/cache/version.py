"""Names the cache's folder after everything that shapes its entries, so that no version reads another's."""

import hashlib
import os
import re
import sys
from functools import cache
from importlib.metadata import distribution, requires, version
from pathlib import Path

from app.core.version import NAME

# Listing what does not count, so that a new package or data file counts without anyone thinking of it.
_SHAPES_NOTHING = {"cli", "companions", "mcpkit", "tools", "web"}


def source_files(package: Path) -> list[Path]:
    found: list[Path] = []
    for folder, inner, names in os.walk(package):
        within = Path(folder).relative_to(package)
        inner[:] = set(inner) - {"__pycache__"} - (set() if within.parts else _SHAPES_NOTHING)
        found += (within / name for name in names)
    return sorted(found, key=str)


def _libraries() -> list[str]:
    names = (re.split(r"[^\w-]", line)[0] for line in requires(NAME) or () if "extra ==" not in line)
    # The version is in there, and hashing all of it is quicker than parsing it.
    return [distribution(name).read_text("METADATA") or version(name) for name in names]


@cache
def cache_version(package: Path = Path(__file__).parents[1]) -> str:
    summary = hashlib.sha256("\n".join([str(sys.version_info[:2]), *_libraries()]).encode())
    for file in source_files(package):
        summary.update(file.as_posix().encode() + (package / file).read_bytes())
    return summary.hexdigest()[:12]
