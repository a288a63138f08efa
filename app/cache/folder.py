"""The disposable cache: files that never change, each named by a small entry that is replaced atomically."""

import logging
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import cast
from uuid import uuid4

from cachetools import LRUCache, cached
from pydantic import ValidationError

from app.cache.files import CachedFile, E, Entry, digest
from app.cache.version import cache_version
from app.core.settings import MEGABYTE, Settings

log = logging.getLogger(__name__)
_ABANDONED_SECONDS = 3_600
_ENTRIES_KEPT_PARSED = 64


@cached(LRUCache(_ENTRIES_KEPT_PARSED))
def _parsed(kind: type[Entry], saved: bytes) -> Entry:
    """Describing a wide table's columns anew would be a good part of a cached call."""
    return kind.model_validate_json(saved)


class Cache:
    def __init__(self, settings: Settings) -> None:
        self._most = settings.cache_mb * MEGABYTE
        self._fallback: tempfile.TemporaryDirectory[str] | None = None
        self._version = f"tables-{cache_version()}"
        self.home = settings.cache_dir.absolute() / ("demo" if settings.demo else digest(settings.ckan_url)[:12])
        self._folder = self.home / self._version
        try:
            with self.scratch():
                self._tidy()
        except OSError as error:
            self.relocate(error)

    def relocate(self, error: OSError) -> None:
        """Go on in a temporary folder when the configured one is full or read-only; if that is full too, empty it."""
        log.warning("The cache in %s cannot be written (%s); using a temporary folder", self._folder, error)
        self.close()
        self._fallback = tempfile.TemporaryDirectory(prefix="berlin-mcp-", ignore_cleanup_errors=True)
        self._folder = Path(self._fallback.name)

    def close(self) -> None:
        if self._fallback:
            self._fallback.cleanup()

    def new_folder(self) -> Path:
        """A folder for work in progress, on the cache's file system. The caller removes it."""
        self._folder.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self._folder))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        folder = self.new_folder()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def get(self, key: str, kind: type[E]) -> E | None:
        index = self._folder / f"{key}.json"
        try:
            entry = cast(E, _parsed(kind, index.read_bytes()))
            if entry.file.path.stat().st_size != entry.file.size:
                return None
        except (OSError, ValidationError):
            return None
        with suppress(OSError):
            index.touch()
            os.utime(entry.file.path)
        return entry

    def put(self, key: str, entry: E) -> E:
        """Store an entry, taking over its file if that is still in a scratch folder."""
        file = entry.file
        if file.path.parent != self._folder:
            kept = file.path.replace(self._folder / uuid4().hex)
            entry = entry.model_copy(update={"file": CachedFile(kept, file.size, file.checksum)})
        draft = self._folder / uuid4().hex
        draft.write_text(entry.model_dump_json(), encoding="utf-8")
        self._evict(spare={entry.file.path, draft.replace(self._folder / f"{key}.json")})
        return entry

    def discard(self, path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            self.relocate(error)

    def _evict(self, spare: set[Path]) -> None:
        files = []
        for item in os.scandir(self._folder):
            with suppress(FileNotFoundError):
                if item.is_file():
                    files.append((item.stat().st_mtime, item.stat().st_size, item.path))
        excess = sum(size for _, size, _ in files) - self._most
        for _, size, path in sorted(files):
            if excess <= 0:
                return
            if Path(path) not in spare:
                Path(path).unlink(missing_ok=True)
                excess -= size

    def _tidy(self) -> None:
        """Remove other versions' entries, and work that a killed process left."""
        for folder in (*self.home.glob("tables-*/"), *self._folder.glob("*/")):
            with suppress(FileNotFoundError):
                if folder != self._folder and time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(folder, ignore_errors=True)
