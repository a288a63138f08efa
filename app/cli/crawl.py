"""`crawl`: one round in the foreground, with its progress on stderr and its report on stdout."""

import asyncio
import random
import re
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import click

from app.core.settings import Settings
from app.crawl.crawler import Crawler
from app.crawl.outcomes import Result
from app.crawl.report import Verdict, tally, verdict_on
from app.mcpkit import markdown as md
from app.runtime import berlin_services
from app.service.services import in_the_background

_SECONDS_ON_A_TERMINAL, _SECONDS_IN_A_LOG = 0.5, 10


@dataclass(frozen=True)
class Choice:
    names: re.Pattern[str]
    sample: int | None
    seed: int


def _show_progress(crawler: Crawler, is_last: bool = False) -> None:
    done, pending = crawler.progress
    overwrites = sys.stderr.isatty()
    text = f"{done:,} of {done + pending:,} datasets done"
    click.echo(f"\r{text}" if overwrites else text, err=True, nl=is_last or not overwrites)


async def _keep_showing(crawler: Crawler) -> None:
    await asyncio.sleep(_SECONDS_ON_A_TERMINAL)
    while True:
        _show_progress(crawler)
        await asyncio.sleep(_SECONDS_ON_A_TERMINAL if sys.stderr.isatty() else _SECONDS_IN_A_LOG)


def _shares(heading: str, verdicts: list[Verdict], by: Callable[[Verdict], str]) -> str:
    def row(name: str, results: Counter[Result]) -> list[object]:
        opened = results[Result.OPENED]
        others = "; ".join(f"{result}: {count}" for result, count in results.most_common() if result != Result.OPENED)
        return [name or "(none)", results.total(), opened, f"{opened / results.total():.0%}", others]

    return md.table([heading, "Datasets", "Opened", "Share", "The others"], (row(*g) for g in tally(verdicts, by)))


def _report(verdicts: list[Verdict]) -> str:
    causes = Counter((str(v.result), v.code) for v in verdicts if v.result is not Result.OPENED)
    return md.blocks(
        f"{len(verdicts) - causes.total():,} of {len(verdicts):,} datasets opened.",
        md.table(["Cause", "Code", "Datasets"], ((*cause, count) for cause, count in causes.most_common())),
        _shares("Format", verdicts, lambda verdict: verdict.format),
        _shares("Publisher", verdicts, lambda verdict: verdict.publisher),
    )


async def crawl_once(settings: Settings, choice: Choice) -> None:
    async with berlin_services(settings) as services:
        crawler = services.crawler
        assert crawler
        await services.catalog.settled.wait()
        index = await services.index()
        named = sorted((d for d in index.datasets if choice.names.search(d.name)), key=lambda dataset: dataset.name)
        datasets = [dataset for dataset in named if crawler.resources(dataset)]
        click.echo(f"{len(datasets):,} of {len(named):,} datasets have a resource to try.", err=True)
        if choice.sample:
            datasets = random.Random(choice.seed).sample(datasets, min(choice.sample, len(datasets)))
        async with in_the_background(_keep_showing(crawler)):
            await crawler.crawl(datasets)
        _show_progress(crawler, is_last=True)
        publishers = index.facets["organization"]
        verdicts = [
            verdict_on(d, "".join(publishers.named(d.author)), crawler.resources(d), services.findings.outcomes_of(d))
            for d in datasets
        ]
    click.echo(_report(verdicts))
