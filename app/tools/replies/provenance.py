"""Where a reply's data comes from."""

import time

from app.catalog.models import Dataset
from app.core.messages import duration
from app.core.spelling import shorten
from app.core.table import Sibling
from app.core.values import day_of
from app.mcpkit import markdown as md
from app.service.queries import Answer
from app.tables.address import ALL
from app.tables.loader import Table
from app.tables.resources import label
from app.wording import word

_AREA_CREDIT = "Area tables: Geoportal Berlin (dl-de-zero-2.0) and Amt für Statistik Berlin-Brandenburg (CC BY 3.0 DE)"


def title(dataset: Dataset) -> str:
    return md.escape(shorten(dataset.title, 250))


def licence(dataset: Dataset) -> str:
    return shorten(dataset.licence, 150) or "not stated; see the dataset's page"


def credit(dataset: Dataset, fetched_at: float | None = None) -> str:
    names = shorten(", ".join(filter(None, (dataset.author, dataset.attribution))), 300)
    retrieved = f"retrieved {day_of(fetched_at)}" if fetched_at else ""
    return md.escape(
        " · ".join(filter(None, (names, f"Licence: {licence(dataset)}", shorten(dataset.page_url, 300), retrieved)))
    )


def _sibling(sibling: Sibling) -> str:
    about = ", ".join(filter(None, (word(sibling.size), shorten(sibling.title, 100))))
    return md.escape(shorten(f'"{sibling.name}" ({about})' if about else f'"{sibling.name}"', 200))


def table_heading(table: Table, rows: int) -> str:
    info = table.info
    age = f"from the cache, fetched {word(duration(time.time() - table.fetched_at))} ago"
    resource = f"{word(label(table.resource))} {shorten(table.resource.id, 80)}"
    if table.resource.id == ALL:
        resource = f"{len({part.resource.url for part in table.parts})} resources, stacked"
    others = md.within(map(_sibling, info.siblings), 1_800, "tables")
    kept = " and ".join(name for name in ("where", "bbox") if getattr(table.ref, name))
    return md.lines(
        f"# {title(table.dataset)}",
        md.field("Resource", f"{resource}, read as {info.format}, {age if table.cached else 'fetched just now'}"),
        md.field("Table", shorten(info.name, 300)),
        f"**All tables**: {', '.join(others)}" if others else "",
        f"**Rows**: {rows}" + (f" (matching {kept})" if kept else ""),
        f"**Source**: {credit(table.dataset, table.fetched_at)}",
    )


def answer_sources(answer: Answer) -> str:
    def source(alias: str, table: Table) -> str:
        chosen = f' (table "{shorten(table.info.name, 80)}")' if table.info.siblings else ""
        named = md.escape(f"{alias}: {shorten(table.dataset.title, 120)}{chosen}")
        return f"- {named} · {credit(table.dataset, table.fetched_at)}"

    sources = [source(alias, table) for alias, table in answer.used_tables.items()]
    if answer.findings.areas:
        sources.append(f"- {_AREA_CREDIT}")
    return md.lines("**Sources**", *md.within(sources, 5_000, "sources")) if sources else ""
