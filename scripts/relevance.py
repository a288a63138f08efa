"""How well the search ranks, beside CKAN's literal search on the same catalogue."""

import asyncio
import json
import re
import statistics
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import click

from app.catalog.ckan import Ckan
from app.core.settings import Settings
from app.net.client import HttpClient, parse_url
from app.search.filters import Filters
from app.search.index import SearchIndex
from app.search.ranking import search

Titles = Callable[[str], Awaitable[list[str]]]

_DEPTH = 20


async def _report(name: str, titles: Titles, cases: list[dict[str, str]], logged: list[str]) -> None:
    ranks = []
    for case in cases:
        found = await titles(case["query"])
        ranks.append(next((rank for rank, title in enumerate(found, 1) if re.search(case["relevant_title"], title)), 0))
    started = time.perf_counter()
    empty = [not await titles(query) for query in logged]
    milliseconds = (time.perf_counter() - started) * 1000 / len(logged)
    first, five = (statistics.mean(0 < rank <= depth for rank in ranks) for depth in (1, 5))
    mrr = statistics.mean(1 / rank if rank else 0 for rank in ranks)
    print(f"| {name} | {first:.0%} | {five:.0%} | {mrr:.2f} | {statistics.mean(empty):.1%} | {milliseconds:.1f} ms |")


async def _run(ckan_url: str, cases: list[dict[str, str]], logged: list[str]) -> None:
    http = HttpClient(Settings(trusted_hosts=(parse_url(ckan_url).host,)))
    index = SearchIndex(await Ckan(ckan_url, http).all_datasets())

    async def ours(query: str) -> list[str]:
        return [hit.dataset.title for hit in search(index, query, Filters(), limit=_DEPTH).hits]

    async def literal(query: str) -> list[str]:
        reply = await http.get(f"{ckan_url}/package_search", {"q": query, "rows": _DEPTH})
        return [package["title"] for package in json.loads(reply.checked().body)["result"]["results"]]

    print(f"{len(index.datasets):,} datasets, {len(cases)} judged queries, {len(logged)} logged ones\n")
    print("| Search | First hit | Top five | MRR | Logged queries with no hit | Mean time |\n|---|---|---|---|---|---|")
    await _report("This server", ours, cases, logged)
    await _report("CKAN, literal", literal, cases, logged)
    await http.close()


@click.command(help=__doc__)
@click.option("--ckan-url", required=True, help="A replay's API, such as http://127.0.0.1:8900/api/3/action.")
@click.option("--queries", type=Path, required=True, help="JSON lines with query and relevant_title, a pattern.")
@click.option("--logged", type=Path, required=True, help="A TSV file with a header, and a query in its second column.")
def main(ckan_url: str, queries: Path, logged: Path) -> None:
    cases = [json.loads(line) for line in queries.read_text(encoding="utf-8").splitlines()]
    typed = [line.split("\t")[1] for line in logged.read_text(encoding="utf-8").splitlines()[1:]]
    asyncio.run(_run(ckan_url, cases, typed))


if __name__ == "__main__":
    main()
