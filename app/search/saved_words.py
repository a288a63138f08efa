"""Keeps the words of the records on disk, so that the next start need not read them again."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from app.cache.kept import KeptFile
from app.cache.version import cache_version
from app.catalog.models import Dataset
from app.search.index import SearchIndex
from app.search.record_words import RecordWords, read_words

_FILE_NAME = "record-words"
_DATASET = TypeAdapter(Dataset)
_WORDS = TypeAdapter(tuple[RecordWords], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


def _seal(datasets: Sequence[Dataset], words: bytes) -> bytes:
    """It differs for another version, other records, or damaged words."""
    digest = hashlib.sha256(cache_version().encode() + words)
    for dataset in datasets:
        digest.update(_DATASET.dump_json(dataset))
    return digest.hexdigest().encode()


class SavedWords:
    """The file has the seal in its first line, and then the words as JSON."""

    def __init__(self, folder: Path) -> None:
        self._file = KeptFile(folder / _FILE_NAME, "The search index")

    def index(self, datasets: Sequence[Dataset]) -> SearchIndex:
        """Blocks."""
        if not (words := self._restore(datasets)):
            words = read_words(datasets)
            written = _WORDS.dump_json((words,))
            self._file.write(_seal(datasets, written) + b"\n" + written)
        return SearchIndex(datasets, words)

    def _restore(self, datasets: Sequence[Dataset]) -> RecordWords | None:
        with suppress(OSError):
            seal, _, written = self._file.path.read_bytes().partition(b"\n")
            if seal == _seal(datasets, written):
                return _WORDS.validate_json(written)[0]
        return None
