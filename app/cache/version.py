"""Names the cache's folder after everything that shapes its entries, so that no version reads another's."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import requires, version
from pathlib import Path

from app.core.version import NAME

# Listing what does not count, so that a new package or data file counts without anyone thinking of it.
_SHAPES_NOTHING = {"cli", "companions", "mcpkit", "tools", "web"}


def _files_among(entries: Iterable[Path]) -> Iterator[Path]:
    for entry in entries:
        if entry.is_file():
            yield entry
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _files_among(entry.iterdir())


def source_files(package: Path) -> list[Path]:
    own = (entry for entry in package.iterdir() if entry.name not in _SHAPES_NOTHING)
    return sorted(file.relative_to(package) for file in _files_among(own))


def _libraries() -> list[str]:
    names = (re.split(r"[^\w-]", line)[0] for line in requires(NAME) or () if "extra ==" not in line)
    return [f"{name} {version(name)}" for name in names]


@cache
def cache_version(package: Path = Path(__file__).parents[1]) -> str:
    summary = hashlib.sha256(repr([sys.version_info[:2], _libraries()]).encode())
    for file in source_files(package):
        summary.update(file.as_posix().encode() + (package / file).read_bytes())
    return summary.hexdigest()[:12]
