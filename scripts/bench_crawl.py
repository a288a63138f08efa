"""What the crawler and the cache's index cost the users."""

import asyncio
import itertools
import statistics
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path

import httpx2
import psutil

from app.cache.bounded import BoundedCache
from app.cache.files import CachedFile, Entry
from app.core.settings import Settings
from scripts.bench_readers import Row
from scripts.bench_rig import Session, logged_queries, memory_mb, peak_mb, replay, server

_CACHED_FILES = 20_000
# Searches come as users send them, and leave the crawler its share of the cores.
_BETWEEN_SEARCHES_SECONDS = 0.02


def _spread(times: list[float]) -> str:
    return f"{statistics.median(times):.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms"


async def _searches(port: int, queries: list[str], is_crawling: bool = False) -> list[float]:
    """Once through the queries, or with `is_crawling` for as long as the crawl lasts."""
    session, times = await Session.open(port), []
    await session.call("get_portal_stats")
    async with httpx2.AsyncClient(trust_env=False) as client:
        for number, query in enumerate(itertools.cycle(queries) if is_crawling else queries):
            if is_crawling and not number % 50:
                crawl = (await client.get(f"http://127.0.0.1:{port}/health")).json()["crawl"]
                if crawl["done"] and not crawl["pending"]:
                    break
            started = time.perf_counter()
            await session.call("search_berlin_datasets", query=query)
            times.append((time.perf_counter() - started) * 1000)
            await asyncio.sleep(_BETWEEN_SEARCHES_SECONDS)
    session.close()
    return times


def _memory(process: psutil.Process) -> str:
    return f"server {memory_mb(process):.0f} MB, peak {peak_mb(process):.0f} MB"


async def _search_rows(shared: Path) -> AsyncIterator[Row]:
    queries, folders = logged_queries(shared), (str(shared / "portal" / name) for name in ("files", "reports"))
    with replay(shared, "--files", *folders) as portal, tempfile.TemporaryDirectory() as cache:
        with server(portal, Path(cache)) as (port, process):
            yield "Search, before any crawl", f"{_spread(await _searches(port, queries))}; {_memory(process)}", "10 ms"
        with server(portal, Path(cache), crawl=True, crawl_pause_seconds=0) as (port, process):
            yield "Search, crawling with no pause", _spread(await _searches(port, queries, is_crawling=True)), "10 ms"
            yield "Search, after it", f"{_spread(await _searches(port, queries))}; {_memory(process)}", "10 ms"


async def _cache_row() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        cache = BoundedCache(Settings(demo=True, cache_dir=Path(folder), cache_mb=_CACHED_FILES / 1_000))
        for number in range(_CACHED_FILES):
            (cache.folder / str(number)).write_bytes(bytes(1_000))
        on_the_loop, in_all = [], []
        for number in range(200):
            started, worked = time.perf_counter(), time.thread_time()
            with cache.scratch() as scratch:
                cache.put(f"new-{number}", Entry(file=CachedFile.write(scratch / "file", bytes(1_000))))
            await cache.make_room()
            on_the_loop.append((time.thread_time() - worked) * 1000)
            in_all.append((time.perf_counter() - started) * 1000)
    measured = f"{_spread(in_all)}, of which {statistics.median(on_the_loop):.1f} ms on the event loop"
    return f"A write to a full cache of {_CACHED_FILES:,} files", f"{measured}; the first {in_all[0]:.0f} ms", "no scan"


async def crawl_rows(shared: Path) -> list[Row]:
    return [await _cache_row(), *[row async for row in _search_rows(shared)]]
