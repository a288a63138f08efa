"""A folder of files that never change, each named by a small entry that is replaced atomically."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast
from uuid import uuid4

from cachetools import LRUCache, cached
from pydantic import ValidationError

from app.cache.files import CachedFile, E, Entry

_ENTRIES_KEPT_PARSED = 64


@cached(LRUCache(_ENTRIES_KEPT_PARSED))
def _parsed(kind: type[Entry], saved: bytes) -> Entry:
    """Describing a wide table's columns anew would be a good part of a cached call."""
    return kind.model_validate_json(saved)


class Cache:
    """By itself it has no bound, and suits a folder that is removed after one piece of work."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def new_folder(self) -> Path:
        """A folder for work in progress, on the same file system. The caller removes it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self.folder))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        folder = self.new_folder()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def get(self, key: str, kind: type[E]) -> E | None:
        try:
            saved = (self.folder / f"{key}.json").read_bytes()
            entry = cast(E, _parsed(kind, saved))
            if entry.file.path.stat().st_size != entry.file.size:
                return None
        except (OSError, ValidationError):
            return None
        self._used({f"{key}.json": len(saved), entry.file.path.name: entry.file.size}, is_new=False)
        return entry

    def put(self, key: str, entry: E) -> E:
        """Store an entry, taking over its file if that is still in a scratch folder."""
        file = entry.file
        if file.path.parent != self.folder:
            kept = file.path.replace(self.folder / uuid4().hex)
            entry = entry.model_copy(update={"file": CachedFile(kept, file.size, file.checksum)})
        draft = self.folder / uuid4().hex
        size = draft.write_bytes(entry.model_dump_json().encode())
        draft.replace(self.folder / f"{key}.json")
        self._used({f"{key}.json": size, entry.file.path.name: file.size}, is_new=True)
        return entry

    def discard(self, path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            self.relocate(error, path.parent)

    async def make_room(self) -> None:
        """To be awaited after a put."""

    def relocate(self, error: OSError, folder: Path) -> None:
        """Told when `folder` could not be written."""

    def _used(self, sizes: dict[str, int], is_new: bool) -> None:
        """Told of the files, by name, that were read or written."""
