"""The readers and the index by themselves, with no server around them."""

import asyncio
import gzip
import json
import logging
import random
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import fastexcel
import psutil

from app.catalog.models import Dataset, dataset_from_ckan
from app.demo.samples import workbook_file
from app.readers.parsed import ReadOptions
from app.readers.read import read_table
from app.search.filters import Filters
from app.search.index import SearchIndex
from app.search.ranking import search
from scripts.bench_rig import MB, memory_mb, peak_mb

Row = tuple[str, str, str]

# It logs each empty column of a bare read.
logging.getLogger("fastexcel").setLevel(logging.ERROR)


def median_ms(work: Callable[[], object], runs: int = 7) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


def bare_read(data: bytes) -> None:
    book = fastexcel.read_excel(data)
    for name in book.sheet_names:
        book.load_sheet(name).to_polars()


def _generated(format: str, megabytes: int) -> bytes:
    chance = random.Random(1)
    count = megabytes * MB // {"CSV": 57, "JSON": 116, "XLSX": 39}[format]
    header = ["Tag", "LOR", "Betrag", "Anzahl", "Text"]
    rows: list[list[Any]] = [
        [
            f"{n % 28 + 1:02}.03.2024",
            f"0110010{n % 9}",
            f"{chance.randrange(10**6)},{n % 100:02}",
            chance.randrange(10**5),
            f"Straße {chance.getrandbits(52):x}",
        ]
        for n in range(count)
    ]
    if format == "XLSX":
        return workbook_file({"a": [header, *rows]})
    if format == "JSON":
        return json.dumps([dict(zip(header, row, strict=True)) for row in rows]).encode()
    return "\n".join(";".join(map(str, row)) for row in [header, *rows]).encode()


def _measured(data: bytes) -> str:
    before = memory_mb(psutil.Process())
    seconds = median_ms(partial(read_table, data, None, ReadOptions()), 1) / 1000
    return f"{len(data) / MB:.0f} MB: {seconds:.1f} s, +{peak_mb(psutil.Process()) - before:.0f} MB"


async def _slowest_search_during_build(old: SearchIndex, datasets: list[Dataset]) -> float:
    """As in the server: the build is in a thread, and the event loop searches the old index."""
    building, times = asyncio.create_task(asyncio.to_thread(SearchIndex, datasets)), []
    while not building.done():
        started = time.perf_counter()
        await asyncio.sleep(0.001)
        search(old, "Kita Pankow", Filters())
        times.append((time.perf_counter() - started) * 1000)
    return max(times)


def reader_rows(shared: Path) -> Iterator[Row]:
    files = shared / "portal/files"

    def ours(name: str) -> float:
        return median_ms(partial(read_table, (files / name).read_bytes(), None, ReadOptions()))

    yield "Reading the 2.3 MB CSV", f"{ours('fahrraddiebstahl_2026.csv'):.0f} ms", "under 150 ms"
    for name in (
        "doppelhaushalt_2020_2021.xlsx",
        "wahl_agh2016.xlsx",
        "kriminalitaetsatlas_2015_2024.xlsx",
        "kitaliste_2025_11.xlsx",
    ):
        bare = median_ms(partial(bare_read, (files / name).read_bytes()))
        yield f"Reading `{name}`", f"{ours(name):.0f} ms", f"twice bare fastexcel's {bare:.0f} ms"
    for format in ("CSV", "JSON", "XLSX"):
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
            sizes = [fresh.submit(_measured, _generated(format, megabytes)).result() for megabytes in (5, 50)]
        yield f"Reading generated {format}", "; ".join(sizes), "in line with the size"
    with gzip.open(shared / "portal/catalog/packages.jsonl.gz") as lines:
        datasets = [dataset_from_ckan(json.loads(line)) for line in lines]
    tenfold = [
        replace(dataset, id=f"{dataset.id}{copy}", title=f"{dataset.title} Teil{copy}")
        for copy in range(10)
        for dataset in datasets
    ]
    once, ten = (median_ms(partial(SearchIndex, catalogue), 1) / 1000 for catalogue in (datasets, tenfold))
    yield (
        "Building the index",
        f"{len(datasets):,} datasets: {once:.1f} s; ten times as many: {ten:.1f} s",
        "in line with the size",
    )
    slowest = asyncio.run(_slowest_search_during_build(SearchIndex(datasets), tenfold))
    yield "Slowest search while the tenfold index builds", f"{slowest:.0f} ms", "goes on answering"
