"""Tries a sample of the portal's datasets, one at a time, and reports the share read. It uses the server's settings."""

import asyncio
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

import click

from app.core.failures import Failure
from app.core.settings import Settings
from app.runtime import berlin_services
from app.service.previews import preview
from app.tables.address import TableRef
from app.tables.resources import ranked
from app.wording import word


async def _survey(settings: Settings, sample: int, pause: float, seed: int, pattern: str) -> None:
    tried, read, causes = Counter[str](), Counter[str](), Counter[str]()
    async with berlin_services(settings) as services:
        await services.catalog.settled.wait()
        datasets = (await services.catalog.current()).datasets
        candidates = [dataset for dataset in datasets if ranked(dataset) and re.search(pattern, dataset.name)]
        print(f"{len(candidates):,} of {len(datasets):,} datasets are asked for and have a resource to try.\n")
        for dataset in random.Random(seed).sample(candidates, min(sample, len(candidates))):
            format = ranked(dataset)[0].format
            tried[format] += 1
            try:
                await preview(services, TableRef(dataset_id=dataset.name), None, 0, 10)
                read[format] += 1
            except Failure as failure:
                causes[f"{failure.kind}: {failure.code}"] += 1
                click.echo(f"{dataset.name}: {word(failure)}", err=True)
            await asyncio.sleep(pause)
    print("| Format | Tried | Read | Share |\n|---|---|---|---|")
    for format, count in tried.most_common():
        print(f"| {format} | {count} | {read[format]} | {read[format] / count:.0%} |")
    print(f"| all | {tried.total()} | {read.total()} | {read.total() / max(1, tried.total()):.0%} |")
    print("\n| Cause of failure | Datasets |\n|---|---|")
    for cause, count in causes.most_common():
        print(f"| {cause} | {count} |")


@click.command(help=__doc__)
@click.option("--sample", default=50, show_default=True, help="Datasets to try.")
@click.option("--pause", default=2.0, show_default=True, help="Seconds between two datasets.")
@click.option("--seed", default=1, show_default=True)
@click.option("--only", default="", help="A pattern that the datasets' names must match.")
def main(sample: int, pause: float, seed: int, only: str) -> None:
    with tempfile.TemporaryDirectory() as cache:
        try:
            asyncio.run(_survey(Settings(cache_dir=Path(cache), connections_per_host=1), sample, pause, seed, only))
        except Failure as failure:
            raise click.ClickException(word(failure)) from None


if __name__ == "__main__":
    main()
