"""Measures memory and waiting times under load against the portal replay, and compares them with another version's in
the same run. Linux only; takes about three minutes for each version."""

import asyncio
import json
import random
import re
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

import click
import httpx2
import psutil

from scripts.bench_rig import (
    MB,
    POPULATION,
    THEFTS,
    WORKBOOKS,
    Session,
    logged_queries,
    memory_samples,
    replay,
    seconds_of,
    server,
)

Figures = dict[str, float]
Start = Callable[..., AbstractContextManager[tuple[int, psutil.Process]]]

_CLIENTS, _PAUSE_SECONDS = 30, 0.2
_LARGE_MB = 20
_LONGEST_SCENE_SECONDS = 600
_MAP: dict[str, Any] = {
    "sql": "SELECT RAUMID, E_E FROM e",
    "tables": {"e": {"dataset_id": POPULATION}},
    "kind": "map",
    "x": "RAUMID",
    "y": "E_E",
}
_BY_DISTRICT = {
    "sql": "SELECT left(LOR, 2) AS bezirk, count(*) AS n FROM t GROUP BY 1 ORDER BY 1",
    "tables": {"t": {"dataset_id": THEFTS}},
}
_JOIN = {
    "sql": "SELECT RAUMID, count(*) / any_value(E_E) AS rate FROM t JOIN e ON LOR = RAUMID GROUP BY 1 ORDER BY 2, 1",
    "tables": {"t": {"dataset_id": THEFTS}, "e": {"dataset_id": POPULATION}},
}
_MIX: dict[str, tuple[int, str, dict[str, Any]]] = {
    "search": (35, "search_berlin_datasets", {}),
    "preview": (20, "fetch_dataset_data", {"dataset_id": THEFTS}),
    "schema": (8, "get_schema", {"dataset_id": WORKBOOKS[0]}),
    "query": (20, "query_data", _BY_DISTRICT),
    "join": (7, "query_data", _JOIN),
    "download": (5, "download_dataset", {"dataset_id": POPULATION, "format": "xlsx"}),
    "chart": (3, "create_chart", _BY_DISTRICT | {"kind": "bar", "x": "bezirk", "y": "n"}),
    "map": (2, "create_chart", _MAP),
}


def _write_own_files(folder: Path) -> None:
    chance = random.Random(0)
    for name in ("large-1.csv", "large-2.csv", "large-3.csv"):
        with (folder / name).open("w", encoding="utf-8") as file:
            file.write("Tag;Stunde;Gebiet;Art;Anzahl;Betrag;Länge\n")
            while file.tell() < _LARGE_MB * MB:
                day, area = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}", chance.randrange(500)
                numbers = f"{chance.randrange(9_000)};{chance.randrange(900)},{chance.randrange(100):02}"
                file.write(f"{day};{area % 24};Gebiet {area};Art {area % 7};{numbers};{chance.randrange(400)}\n")
    (folder / "tiny.csv").write_text("Haus;Gäste\nA;1\nB;2\n", encoding="utf-8")
    items = [{"file": file.name, "title": file.stem, "declared_format": "CSV"} for file in folder.glob("*.csv")]
    (folder / "manifest.json").write_text(json.dumps(items))


async def _fetch(link: str) -> None:
    async with httpx2.AsyncClient(trust_env=False, timeout=None) as client:
        while (answer := await client.get(link)).status_code == 503:
            await asyncio.sleep(0.1)
        answer.raise_for_status()


async def _one_user(start: Start) -> Figures:
    with start(memory_mb=512) as (port, process), memory_samples(process) as samples:
        user = await Session.open(port)
        await user.call("search_berlin_datasets", query="Haushalt")
        for name in (WORKBOOKS[0], "wfs-schulen"):
            await user.call("query_data", sql="SELECT count(*) FROM t", tables={"t": {"dataset_id": name}})
        await user.call("create_chart", **_MAP)
        await _fetch(await user.link("download_dataset", dataset_id=THEFTS, format="xlsx"))
    return {"Peak memory of one user with MEMORY_MB=512, MB": max(samples)}


async def _first_map(start: Start) -> Figures:
    """The tables are in the cache; no worker has drawn yet."""
    times = []
    for run in range(3):
        with start() as (port, _):
            user = await Session.open(port)
            await user.call("search_berlin_datasets", query="Einwohner")
            times.append(await seconds_of(user.call("create_chart", **_MAP, title=f"Einwohner {run}")))
    return {"First map after start, s": statistics.median(times)}


async def _crowd(start: Start, queries: list[str], seconds: float) -> Figures:
    waits, errors, first_rows = defaultdict[str, list[float]](list), list[str](), dict[str, list[bytes]]()

    async def ask(session: Session, kind: str, chance: random.Random) -> None:
        _, tool, arguments = _MIX[kind]
        own: dict[str, dict[str, Any]] = {
            "search_berlin_datasets": {"query": chance.choice(queries)},
            "create_chart": {"title": chance.choice(queries)},
        }
        answer = await session.call(tool, **arguments, **own.get(tool, {}))
        rows = re.findall(rb"\\n(\|.*?\|)(?=\\n)", answer)
        if tool not in own and first_rows.setdefault(kind, rows) != rows:
            raise RuntimeError(f"{kind}: other rows than the first time")

    async def client(chance: random.Random, end: float) -> None:
        session = await Session.open(port)
        while time.monotonic() < end:
            [kind] = chance.choices(list(_MIX), [weight for weight, _, _ in _MIX.values()])
            try:
                waits[kind].append(await seconds_of(ask(session, kind, chance)))
            except RuntimeError as error:
                errors.append(str(error))
            await asyncio.sleep(_PAUSE_SECONDS)

    with start(memory_mb=1_000) as (port, process), memory_samples(process) as samples:
        first = await Session.open(port)
        for kind in _MIX:
            await ask(first, kind, random.Random(0))
        end = time.monotonic() + seconds
        await asyncio.gather(*(client(random.Random(seed), end) for seed in range(_CLIENTS)))
    for error in sorted(set(errors)):
        print(error, file=sys.stderr)
    return {
        f"Peak memory under {_CLIENTS} clients with MEMORY_MB=1000, MB": max(samples),
        "Calls answered under that load": sum(map(len, waits.values())),
        "Errors and changed answers": len(errors),
        "Search, median, s": statistics.median(waits["search"]),
        "Cached preview, median, s": statistics.median(waits["preview"]),
        "Cached preview, p95, s": statistics.quantiles(waits["preview"], n=20)[-1],
        "Small query, median, s": statistics.median(waits["query"]),
        "Map, median, s": statistics.median(waits["map"]),
    }


async def _exports(start: Start) -> Figures:
    with start() as (port, _):
        user = await Session.open(port)
        alone, *together = [
            await user.link("download_dataset", dataset_id=f"sample-large-{number}-csv", format="xlsx")
            for number in (1, 2, 3)
        ]
        export = await seconds_of(_fetch(alone))
        exporting = asyncio.gather(*map(_fetch, together))
        await asyncio.sleep(0.5)
        tiny = await seconds_of(user.call("fetch_dataset_data", dataset_id="sample-tiny-csv"))
        if exporting.done():
            print("The two exports had ended when the tiny file was read.", file=sys.stderr)
        await exporting
    return {f"A {_LARGE_MB} MB CSV as XLSX, s": export, "First read of a tiny file during two such exports, s": tiny}


async def _measure(shared: Path, portal: str, python: str, seconds: float) -> Figures:
    figures = Figures()
    with tempfile.TemporaryDirectory() as cache:
        start = partial(server, portal, Path(cache), python)
        for scene in (
            _one_user,
            _first_map,
            partial(_crowd, queries=logged_queries(shared), seconds=seconds),
            _exports,
        ):
            figures |= await asyncio.wait_for(scene(start), _LONGEST_SCENE_SECONDS + seconds)
    return figures


def _shown(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.2g}" if figure < 10 else f"{figure:.0f}"


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
@click.option("--against", type=click.Path(exists=True), help="The Python for which the other version is installed.")
@click.option("--seconds", default=60, show_default=True, help="How long the clients keep calling.")
def main(shared: Path, against: str | None, seconds: int) -> None:
    with tempfile.TemporaryDirectory() as own_files:
        _write_own_files(Path(own_files))
        with replay(shared, "--files", str(shared / "portal/files"), own_files) as portal:
            ours = asyncio.run(_measure(shared, portal, sys.executable, seconds))
            theirs = asyncio.run(_measure(shared, portal, against, seconds)) if against else {}
    print("| Work | This version | The other | Ratio |\n|---|---|---|---|")
    for name, figure in ours.items():
        other = theirs.get(name)
        ratio = f"{figure / other:.2f}" if other else ""
        print(f"| {name} | {_shown(figure)} | {'' if other is None else _shown(other)} | {ratio} |")


if __name__ == "__main__":
    main()
