"""Mixed calls from eight clients against the portal replay, with a cache too small to hold them. Prints memory by the
minute."""

import asyncio
import json
import random
import re
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click

from scripts.bench_rig import THEFTS, Session, logged_queries, memory_mb, replay, server

_CLIENTS = 8


async def _soak(shared: Path, portal: str, cache: Path, minutes: int) -> None:
    queries, outcomes = logged_queries(shared), Counter[str]()
    manifest = json.loads((shared / "portal/files/manifest.json").read_bytes())
    tables = ["sample-" + re.sub("[^a-z0-9]+", "-", item["file"].lower()) for item in manifest] + [
        "wfs-schulen",
        "wfs-capped",
    ]
    counting = {
        "sql": "SELECT left(LOR, 2) AS bezirk, count(*) AS n FROM t GROUP BY 1",
        "tables": {"t": {"dataset_id": THEFTS}},
    }
    end = time.monotonic() + 60 * minutes

    def pick(chance: random.Random) -> tuple[str, dict[str, Any]]:
        table = {"dataset_id": chance.choice(tables)}
        calls: list[tuple[str, dict[str, Any]]] = [
            ("search_berlin_datasets", {"query": chance.choice(queries)}),
            ("fetch_dataset_data", table),
            ("get_schema", table),
            ("download_dataset", table),
            ("query_data", counting),
            ("create_chart", counting | {"kind": chance.choice(("bar", "map")), "x": "bezirk", "y": "n"}),
            ("get_schema", {"dataset_id": chance.choice(("fault-dead-link", "fault-empty")), "expect_error": True}),
        ]
        return chance.choices(calls, (50, 15, 8, 5, 15, 3, 4))[0]

    async def client(chance: random.Random) -> None:
        while time.monotonic() < end:
            session = await Session.open(port)
            for tool, arguments in (pick(chance) for _ in range(10)):
                try:
                    await session.call(tool, **arguments)
                    outcomes["as expected"] += 1
                except RuntimeError as error:
                    outcomes[str(error)] += 1
                await asyncio.sleep(0.05)
            session.close()

    with server(portal, cache, cache_mb=30, session_idle_seconds=60, catalog_refresh_seconds=120) as (port, process):
        clients = asyncio.gather(*(client(random.Random(seed)) for seed in range(_CLIENTS)))
        print("| Minute | Calls | Server, MB | Workers, MB | Open files |\n|---|---|---|---|---|")
        for minute in range(1, minutes + 1):
            await asyncio.sleep(60)
            workers = sum(map(memory_mb, process.children()))
            print(
                f"| {minute} | {outcomes.total():,} | {memory_mb(process):.0f} | {workers:.0f} | {process.num_fds()} |",
                flush=True,
            )
        await clients
    for outcome, count in outcomes.most_common(10):
        print(f"{count:,} {outcome}")


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
@click.option("--minutes", default=10, show_default=True)
def main(shared: Path, minutes: int) -> None:
    with replay(shared) as portal, tempfile.TemporaryDirectory() as cache:
        asyncio.run(_soak(shared, portal, Path(cache), minutes))


if __name__ == "__main__":
    main()
