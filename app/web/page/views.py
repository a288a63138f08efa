"""What the page is sent: the use cases' results, worded for its reader. `answers.d.ts` has their types."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from app.charts.drawing import Language
from app.charts.titles import distinct_labels, unit_beside
from app.core.columns import Column, Role, ValueType
from app.core.remarks import Fix, Remark, Weight
from app.core.spelling import shorten
from app.service.services import Services
from app.tables.views import Rows
from app.wording import Voice, word

_CELL_CHARS = 500
_LARGEST_EXACT_IN_JAVASCRIPT = 2**53


@dataclass(frozen=True)
class Visit:
    services: Services
    voice: Voice

    @property
    def language(self) -> Language:
        return "de" if self.voice is Voice.GERMAN else "en"


@dataclass(frozen=True)
class Said:
    text: str
    weight: Weight
    fix: Fix | None
    alias: str
    """Of the table that it is about, unless that is the one on the screen."""


@dataclass(frozen=True)
class Heading:
    name: str
    label: str
    unit: str
    type: ValueType
    role: Role
    is_helper: bool
    description: str


def said(remarks: Iterable[Remark], voice: Voice) -> list[Said]:
    """The table that is being looked at needs no alias."""
    own = (replace(remark, table="") if remark.table == "t" else remark for remark in remarks)
    return list(
        {(text := word(remark, voice)): Said(text, remark.weight, remark.fix, remark.table) for remark in own}.values()
    )


def headings(columns: Sequence[Column], voice: Voice) -> list[Heading]:
    labels = distinct_labels(columns, voice)
    return [
        Heading(
            column.name,
            labels[column.name],
            unit_beside(labels[column.name], column),
            column.type,
            column.role,
            column.is_helper,
            word(column.description, voice),
        )
        for column in columns
    ]


def _cell(value: object) -> object:
    if isinstance(value, int) and abs(value) > _LARGEST_EXACT_IN_JAVASCRIPT:
        return str(value)
    return shorten(value, _CELL_CHARS) if isinstance(value, str) else value


def cells(rows: Rows) -> list[list[object]]:
    return [[_cell(value) for value in row] for row in rows.rows]
