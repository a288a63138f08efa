"""Measures the server against the portal replay with 0.2 s of latency, and its baselines in the same run. Linux
only."""

import asyncio
import itertools
import statistics
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from pathlib import Path

import click
import httpx2

from scripts.bench_against import comparisons
from scripts.bench_crawl import crawl_rows
from scripts.bench_queries import query_rows
from scripts.bench_readers import Row, bare_read, median_ms, reader_rows
from scripts.bench_rig import (
    THEFTS,
    WORKBOOKS,
    Session,
    calls_per_second,
    empty_tables,
    logged_queries,
    memory_mb,
    peak_mb,
    replay,
    seconds_of,
    server,
)

Work = Callable[[], Awaitable[object]]

_IDLE_SECONDS = 20


async def _ms(work: Work) -> float:
    return await seconds_of(work()) * 1000


async def _median(work: Work, runs: int) -> float:
    return statistics.median([await _ms(work) for _ in range(runs)])


async def _speed(shared: Path, portal: str, cache: Path) -> AsyncIterator[Row]:
    queries = itertools.cycle(logged_queries(shared))

    async def search(session: Session) -> object:
        return await session.call("search_berlin_datasets", query=next(queries))

    async with httpx2.AsyncClient(base_url=portal, trust_env=False) as direct:
        trip = await _median(
            lambda: direct.get("/api/3/action/package_search", params={"q": next(queries), "rows": 20}), 10
        )
        download = await _median(lambda: direct.get("/files/doppelhaushalt_2020_2021.xlsx"), 5)
    with server(portal, cache) as (port, process):
        one, crowd = await Session.open(port), [await Session.open(port) for _ in range(50)]
        preview = partial(one.call, "fetch_dataset_data", dataset_id=WORKBOOKS[0])
        await one.call("fetch_dataset_data", dataset_id=THEFTS)
        single = await _median(partial(search, one), 300)
        yield "Search, one client", f"{single:.1f} ms", f"a 20th of a CKAN round trip of {trip:.0f} ms"
        pairs = [
            (
                await calls_per_second(crowd, search),
                await calls_per_second(crowd, lambda session: session.post("ping", {})),
            )
            for _ in range(5)
        ]
        searches, pings = map(statistics.median, zip(*pairs, strict=True))
        yield (
            "Search, 50 clients",
            f"{searches:.0f} calls/s ({searches / pings:.0%})",
            f"70% of `ping`'s {pings:.0f} calls/s",
        )

        firsts = []
        for _ in range(5):
            empty_tables(cache)
            firsts.append(await _ms(preview))
        bare = median_ms(partial(bare_read, (shared / "portal/files/doppelhaushalt_2020_2021.xlsx").read_bytes()))
        yield (
            "First preview, 2.8 MB XLSX",
            f"{statistics.median(firsts):.0f} ms",
            f"download of {download:.0f} ms plus twice {bare:.0f} ms",
        )
        yield "Repeated preview", f"{await _median(preview, 30):.1f} ms", "a 10th of a round trip"

        def group(column: str, dataset_id: str) -> Work:
            return partial(
                one.call,
                "query_data",
                sql=f"SELECT {column}, count(*) FROM t GROUP BY 1",
                tables={"t": {"dataset_id": dataset_id}},
            )

        yield "GROUP BY, 18,000 rows", f"{await _median(group('DELIKT', THEFTS), 31):.0f} ms", "50 ms"
        loading = await _ms(group("art", "wfs-large"))
        most = max(map(peak_mb, [process, *process.children()]))
        yield "Loading 214,173 features", f"{loading / 1000:.0f} s; largest process {most:.0f} MB", "under 500 MB"
        yield "GROUP BY, 214,173 rows", f"{await _median(group('art', 'wfs-large'), 15):.0f} ms", "100 ms"

        empty_tables(cache)
        loads = asyncio.gather(
            *(own.call("fetch_dataset_data", dataset_id=name) for own, name in zip(crowd, WORKBOOKS, strict=False))
        )
        times = []
        while not loads.done():
            times.append(await _ms(partial(search, one)))
        await loads
        yield (
            "Search while four workbooks load",
            f"p95 {statistics.quantiles(times, n=20)[-1]:.0f} ms, no errors",
            "under 100 ms",
        )
        await one.call("fetch_dataset_data", expect_error=True, dataset_id="fault-endless")
        yield "Server process after all this and an endless file", f"peak {peak_mb(process):.0f} MB", "under 250 MB"


async def _steadiness(portal: str, cache: Path) -> AsyncIterator[Row]:
    started = time.perf_counter()
    with server(portal, cache, session_idle_seconds=_IDLE_SECONDS, worker_idle_seconds=_IDLE_SECONDS) as (
        port,
        process,
    ):
        await (await Session.open(port)).call("search_berlin_datasets", query="Kita")
        yield "From start to the first search, with a saved catalogue", f"{time.perf_counter() - started:.1f} s", "3 s"
        await asyncio.sleep(3)
        workers, before, levels = sum(map(memory_mb, process.children())), memory_mb(process), []
        for _ in range(2):
            for _ in range(1_000):
                (await Session.open(port)).close()
            levels.append(memory_mb(process) - before)
            await asyncio.sleep(_IDLE_SECONDS + 15)
            levels.append(memory_mb(process) - before)
        yield (
            "1,000 abandoned sessions",
            "{:+.0f} MB, after expiry {:+.0f} MB; 1,000 more: {:+.0f} MB, then {:+.0f} MB".format(*levels),
            "+40 MB, then freed",
        )
        yield "Idle workers", f"{workers:.0f} MB when warm; {len(process.children())} left when idle", "released"


def _print(row: Row) -> None:
    print(f"| {' | '.join(row)} |", flush=True)


async def _serve_rows(shared: Path) -> None:
    with replay(shared) as portal, tempfile.TemporaryDirectory() as cache:
        for rows in (_speed(shared, portal, Path(cache)), _steadiness(portal, Path(cache))):
            async for row in rows:
                _print(row)


async def _compare(shared: Path, other_python: str) -> None:
    print("| Work | This version | The other | Ratio |\n|---|---|---|---|")
    async for name, ours, theirs in comparisons(shared, other_python):
        print(f"| {name} | {ours:,.1f} | {theirs:,.1f} | {ours / theirs:.2f} |", flush=True)


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
@click.option("--only", type=click.Choice(["server", "queries", "crawl", "readers"]))
@click.option(
    "--against", type=click.Path(exists=True), help="Only compare with the version installed for this Python."
)
def main(shared: Path, only: str | None, against: str | None) -> None:
    if against:
        return asyncio.run(_compare(shared, against))
    print("| Work | Measured | Target |\n|---|---|---|")
    if only in (None, "server"):
        asyncio.run(_serve_rows(shared))
    if only in (None, "queries"):
        for row in asyncio.run(query_rows(shared)):
            _print(row)
    if only in (None, "crawl"):
        for row in asyncio.run(crawl_rows(shared)):
            _print(row)
    if only in (None, "readers"):
        for row in reader_rows(shared):
            _print(row)


if __name__ == "__main__":
    main()
