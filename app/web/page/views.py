"""What the page is sent: the use cases' results, worded for its reader."""

from collections.abc import Iterable
from dataclasses import dataclass

from app.catalog.models import Dataset
from app.core.remarks import Remark, Weight
from app.core.spelling import shorten
from app.core.values import plain
from app.service.schemas import Described
from app.service.search import Found
from app.tables.loader import Table
from app.tables.views import Rows
from app.wording import Voice, word

_CELL_CHARS = 500
_OTHER_YEARS = 12


@dataclass(frozen=True)
class Said:
    warnings: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Summary:
    name: str
    title: str
    author: str
    period: str
    formats: tuple[str, ...]
    readable: bool


@dataclass(frozen=True)
class Hit:
    dataset: Summary
    match: str
    description: str
    years: list[Summary]


@dataclass(frozen=True)
class Cells:
    total: int
    columns: list[tuple[str, str]]
    """Pairs of name and type."""
    rows: list[list[str]]


@dataclass(frozen=True)
class Choice:
    name: str
    tables: list[tuple[str, str]]
    """Pairs of name and what there is to say of it."""


def said(remarks: Iterable[Remark], voice: Voice) -> Said:
    texts = {word(remark, voice): remark.weight is Weight.WARNING for remark in remarks}
    return Said([text for text, warns in texts.items() if warns], [text for text, warns in texts.items() if not warns])


def summary(dataset: Dataset) -> Summary:
    return Summary(dataset.name, dataset.plain_title, dataset.author, dataset.period, dataset.formats, dataset.readable)


def hit(found: Found) -> Hit:
    years = [summary(other) for other in found.other_years[:_OTHER_YEARS]]
    return Hit(summary(found.dataset), found.match, shorten(found.dataset.notes, 220), years)


def _texts(row: Iterable[object]) -> list[str]:
    return [shorten(plain(cell), _CELL_CHARS) for cell in row]


def cells(rows: Rows) -> Cells:
    return Cells(rows.total, list(rows.columns.items()), [_texts(row) for row in rows.rows])


def choice(table: Table, voice: Voice) -> Choice:
    siblings = table.info.siblings
    return Choice(table.info.name, [(other.name, other.title or word(other.size, voice)) for other in siblings])


def column_row(described: Described, voice: Voice) -> list[str]:
    column, values = described.column, described.values
    figures = (values.gaps, values.distinct, word(values.span, voice), values.mean, values.commonest_text)
    return _texts((column.name, column.type.value, *figures, word(described.meaning, voice)))
