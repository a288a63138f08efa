"""Files that never change, and the entries that name them."""

import hashlib
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TypeVar

from pydantic import BaseModel

from app.core.failures import DamagedEntry


@dataclass(frozen=True)
class CachedFile:
    path: Path
    size: int
    checksum: int

    @classmethod
    def write(cls, path: Path, data: bytes) -> "CachedFile":
        path.write_bytes(data)
        return cls(path, len(data), zlib.crc32(data))

    def read(self) -> bytes:
        with suppress(FileNotFoundError):
            if zlib.crc32(data := self.path.read_bytes()) == self.checksum:
                return data
        raise DamagedEntry(self.path)

    def open(self) -> BinaryIO:
        """The checked file, for one too large to hold."""
        with suppress(FileNotFoundError):
            file = self.path.open("rb")
            if checksum_of(file) == self.checksum:
                return file
            file.close()
        raise DamagedEntry(self.path)


def checksum_of(file: BinaryIO) -> int:
    checksum = 0
    while chunk := file.read(1 << 20):
        checksum = zlib.crc32(chunk, checksum)
    file.seek(0)
    return checksum


class Entry(BaseModel, frozen=True):
    file: CachedFile
    fetched_at: float = 0


E = TypeVar("E", bound=Entry)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
