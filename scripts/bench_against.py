"""This version beside another. They take turns every few calls, so that a slow minute of the machine hits both."""

import asyncio
import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from scripts.bench_rig import (
    THEFTS,
    WORKBOOKS,
    Session,
    calls_per_second,
    empty_tables,
    logged_queries,
    peak_mb,
    replay,
    seconds_of,
    server,
)

Comparison = tuple[str, float, float]
"""What was measured, and its median for this version and for the other."""

_CROWD = 50
_SECONDS_TO_WARM_UP = 4


@dataclass
class _Side:
    cache: Path
    process: psutil.Process
    one: Session
    crowd: list[Session]
    queries: Iterator[str]

    async def search(self, session: Session | None = None) -> object:
        return await (session or self.one).call("search_berlin_datasets", query=next(self.queries))

    async def preview(self, dataset_id: str) -> object:
        return await self.one.call("fetch_dataset_data", dataset_id=dataset_id)

    async def group(self, column: str, dataset_id: str) -> object:
        sql = f"SELECT {column}, count(*) FROM t GROUP BY 1"
        return await self.one.call("query_data", sql=sql, tables={"t": {"dataset_id": dataset_id}})


async def _in_turns(measures: Sequence[Callable[[], Awaitable[float]]], turns: int, calls: int = 1) -> list[float]:
    times: list[list[float]] = [[] for _ in measures]
    for turn in range(turns):
        for measure, own in list(zip(measures, times, strict=True))[:: -1 if turn % 2 else 1]:
            own += [await measure() for _ in range(calls)]
    return [statistics.median(own) for own in times]


async def _serving_rows(sides: Sequence[_Side]) -> AsyncIterator[Comparison]:
    async def timed(name: str, work: Callable[[_Side], Awaitable[object]], turns: int, calls: int = 1) -> Comparison:
        async def milliseconds(side: _Side) -> float:
            return await seconds_of(work(side)) * 1000

        ours, theirs = await _in_turns([partial(milliseconds, side) for side in sides], turns, calls)
        return f"{name}, ms", ours, theirs

    async def crowded(side: _Side) -> float:
        return 1000 / await calls_per_second(side.crowd, side.search, 0.5)

    async def first_preview(side: _Side, dataset_id: str) -> object:
        empty_tables(side.cache)
        return await side.preview(dataset_id)

    yield await timed("The first 300 searches", _Side.search, 60, 5)
    yield await timed("Later searches", _Side.search, 400, 5)
    ours, theirs = await _in_turns([partial(crowded, side) for side in sides], 20)
    yield f"Search with {_CROWD} clients, ms a call", ours, theirs
    yield await timed("GROUP BY on 18,000 rows", lambda side: side.group("DELIKT", THEFTS), 100, 5)
    for name, dataset_id in (("2.3 MB CSV", THEFTS), ("2.8 MB workbook", WORKBOOKS[0])):
        yield await timed(f"First preview of a {name}", partial(first_preview, dataset_id=dataset_id), 20)
    yield await timed("Repeated preview", lambda side: side.preview(WORKBOOKS[0]), 20, 5)
    yield await timed("Loading 214,173 features", lambda side: side.group("art", "wfs-large"), 1)
    yield await timed("GROUP BY on those", lambda side: side.group("art", "wfs-large"), 40, 5)
    yield "Peak of the server process, MB", peak_mb(sides[0].process), peak_mb(sides[1].process)


async def _until_the_first_search(portal: str, cache: Path, python: str) -> float:
    started = time.perf_counter()
    with server(portal, cache, python) as (port, _):
        await (await Session.open(port)).call("search_berlin_datasets", query="Kita")
        return (time.perf_counter() - started) * 1000


async def comparisons(shared: Path, other_python: str) -> AsyncIterator[Comparison]:
    with replay(shared) as portal, tempfile.TemporaryDirectory() as folder:
        versions = [(Path(folder, "ours"), sys.executable), (Path(folder, "theirs"), other_python)]
        with ExitStack() as servers:
            sides = []
            for cache, python in versions:
                port, process = servers.enter_context(server(portal, cache, python))
                one, *crowd = [await Session.open(port) for _ in range(1 + _CROWD)]
                sides.append(_Side(cache, process, one, crowd, itertools.cycle(logged_queries(shared))))
                await sides[-1].preview(THEFTS)
            await asyncio.sleep(_SECONDS_TO_WARM_UP)
            async for row in _serving_rows(sides):
                yield row
        ours, theirs = await _in_turns([partial(_until_the_first_search, portal, *own) for own in versions], 12)
        yield "From start to the first search, ms", ours, theirs
