"""Where a reply's data comes from, and what there is to know about how it was read."""

import time
from collections.abc import Iterable

from app.catalog.models import Dataset
from app.core.spelling import duration, shorten
from app.mcpkit import markdown as md
from app.service.analysis import Answer
from app.tables.loader import Table
from app.tables.resources import label

_AREA_CREDIT = "Area tables: Geoportal Berlin (dl-de-zero-2.0) and Amt für Statistik Berlin-Brandenburg (CC BY 3.0 DE)"


def title(dataset: Dataset) -> str:
    return md.escape(shorten(dataset.title, 250))


def licence(dataset: Dataset) -> str:
    return shorten(dataset.licence, 150) or "not stated; see the dataset's page"


def credit(dataset: Dataset) -> str:
    names = ", ".join(filter(None, (dataset.author, dataset.attribution)))
    return md.escape(
        " · ".join(filter(None, (shorten(names, 300), f"Licence: {licence(dataset)}", shorten(dataset.page_url, 300))))
    )


def table_heading(table: Table, rows: int) -> str:
    stored = table.stored
    age = (
        f"from the cache, fetched {duration(time.time() - stored.fetched_at)} ago"
        if table.cached
        else "fetched just now"
    )
    others = md.within((md.escape(shorten(f'"{name}" ({size})', 160)) for name, size in stored.tables), 1_800, "tables")
    kept = " and ".join(name for name in ("where", "bbox") if getattr(table.ref, name))
    return md.lines(
        f"# {title(table.dataset)}",
        md.field(
            "Resource", f"{label(table.resource)} {shorten(table.resource.id, 80)}, read as {stored.format}, {age}"
        ),
        md.field("Table", shorten(stored.name, 300)),
        f"**All tables**: {', '.join(others)}" if others else "",
        f"**Rows**: {rows}" + (f" (matching {kept})" if kept else ""),
        f"**Source**: {credit(table.dataset)}",
    )


def table_warnings(table: Table, more: Iterable[str] = (), columns: Iterable[str] | None = None) -> list[str]:
    """With `columns`, only the cautions that concern those."""
    cautions = table.remarks.cautions
    return [
        *table.remarks.warnings,
        *more,
        *(cautions[name] for name in (cautions if columns is None else columns) if name in cautions),
    ]


def table_notes(table: Table) -> list[str]:
    has_totals = table.stored.columns.get("is_total") == "boolean"
    totals = ["Total rows are kept and marked: add WHERE NOT is_total before summing or ranking."] if has_totals else []
    return totals + table.remarks.notes


def answer_warnings(answer: Answer) -> list[str]:
    of_tables = [f"{alias}: {text}" for alias, table in answer.tables.items() for text in table.remarks.warnings]
    return [*answer.findings.warnings, *(answer.picture.warnings if answer.picture else ()), *of_tables]


def answer_notes(answer: Answer) -> list[str]:
    corrections = [
        f'Corrected the column "{wrong}" to "{right}".' for wrong, right in answer.findings.corrections.items()
    ]
    # Of all that was noted when a table was read, these bear on a computed number.
    return corrections + [
        f"{alias}: {note}"
        for alias, table in answer.tables.items()
        for note in table.remarks.notes
        if "placeholder" in note or ("read as" in note and "Positions" not in note) or "without a position" in note
    ]


def answer_sources(answer: Answer) -> str:
    def source(alias: str, table: Table) -> str:
        chosen = f' (table "{shorten(table.stored.name, 80)}")' if table.stored.tables else ""
        return f"- {md.escape(f'{alias}: {shorten(table.dataset.title, 120)}{chosen}')} · {credit(table.dataset)}"

    listed = [source(alias, table) for alias, table in answer.tables.items()] + [f"- {_AREA_CREDIT}"] * bool(
        answer.findings.areas
    )
    return md.lines("**Sources**", *md.within(listed, 5_000, "sources")) if listed else ""
