"""The server's cache: of bounded size, and in a folder that may fail or vanish."""

import asyncio
import logging
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from app.cache.files import digest
from app.cache.folder import Cache
from app.cache.usage import Use, record_and_evict
from app.cache.version import cache_version
from app.core.settings import MEGABYTE, Settings

log = logging.getLogger(__name__)
_ABANDONED_SECONDS = 3_600


class BoundedCache(Cache):
    def __init__(self, settings: Settings) -> None:
        self.home = settings.cache_dir.absolute() / ("demo" if settings.demo else digest(settings.ckan_url)[:12])
        super().__init__(self.home / f"tables-{cache_version()}")
        self._most = settings.cache_mb * MEGABYTE
        self._fallback: Path | None = None
        self._unrecorded: dict[str, Use] = {}
        self._new: set[str] = set()
        self._recording = asyncio.Lock()
        self._has_recorded = False
        try:
            with self.scratch():
                self._tidy()
        except OSError as error:
            self.relocate(error, self.folder)

    def relocate(self, error: OSError, folder: Path) -> None:
        """Go on in a temporary folder when the configured one is full or read-only; if that is full too, empty it."""
        if folder != self.folder:
            # Another call has met the same fault, and its new folder is in use.
            return
        self._remove_fallback()
        try:
            self._fallback = Path(tempfile.mkdtemp(prefix="berlin-mcp-"))
        except OSError as second:
            log.error(
                "The cache in %s cannot be written (%s), nor can a temporary folder (%s). No table can be read "
                "until BERLIN_MCP_CACHE_DIR names a writable folder.",
                *(folder, error, second),
            )
            return
        log.warning(
            "The cache in %s cannot be written (%s); using a temporary folder. Set BERLIN_MCP_CACHE_DIR to a "
            "writable one.",
            *(folder, error),
        )
        self.folder, self._unrecorded = self._fallback / self.folder.name, {}

    async def make_room(self) -> None:
        async with self._recording:
            if self._new:
                await self._record()

    async def close(self) -> None:
        with suppress(OSError):
            async with self._recording:
                if self._unrecorded and not self._fallback:
                    await self._record()
        self._remove_fallback()

    async def _record(self) -> None:
        uses, new, is_first = self._unrecorded, self._new, not self._has_recorded
        self._unrecorded, self._new, self._has_recorded = {}, set(), False
        await asyncio.to_thread(record_and_evict, self.folder, uses, self._most, new, is_first)
        self._has_recorded = True

    def _used(self, sizes: dict[str, int], is_new: bool) -> None:
        self._unrecorded |= {name: (size, time.time()) for name, size in sizes.items()}
        if is_new:
            self._new.update(sizes)

    def _remove_fallback(self) -> None:
        # TemporaryDirectory's own clean-up recurses without end on a folder that it may not change.
        if self._fallback:
            shutil.rmtree(self._fallback, ignore_errors=True)

    def _tidy(self) -> None:
        """Remove other versions' entries, and work that a killed process left."""
        for folder in (*self.home.glob("tables-*/"), *self.folder.glob("*/")):
            with suppress(FileNotFoundError):
                if folder != self.folder and time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(folder, ignore_errors=True)
                    folder.with_suffix(".sqlite").unlink(missing_ok=True)
