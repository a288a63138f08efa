"""Frames as cache files. Apart from the readers, so that a worker which only asks tables need not load those."""

import io

import polars as pl
from cachetools import LRUCache, cached

from app.cache.files import CachedFile
from app.core.settings import MEGABYTE
from app.workers.process import memory_cap_mb

_HELD_BYTES = memory_cap_mb() * MEGABYTE // 15


def parquet_bytes(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_parquet(buffer, compression="snappy")
    return buffer.getvalue()


@cached(LRUCache(_HELD_BYTES, getsizeof=lambda frame: frame.estimated_size() + 100_000))
def frame_of(file: CachedFile) -> pl.DataFrame:
    return pl.read_parquet(file.read()).rechunk()
