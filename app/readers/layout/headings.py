"""Tells what a row without figures is: a heading of the rows below, the start of their label, or a row of its own."""

import re
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from app.readers import vocabulary
from app.readers.layout.header import Header
from app.readers.layout.region import Indices, Kind, Region, Row
from app.readers.layout.value_labels import is_row_of_units

COLUMN_INDENT = 100
"""A label that starts one column further right counts as indented by this many spaces."""
_MOST_HEADINGS = 5_000
_CODE = re.compile(r"[0-9][0-9.]*")


class Style(Enum):
    BANNER = auto()
    """It stands over the figures."""
    SIDE = auto()
    """It stands among the labels."""
    LEAD_IN = auto()
    """ "Kinos mit" or "darunter:", which the labels below complete."""


@dataclass(frozen=True)
class Heading:
    index: int
    text: str
    style: Style
    depth: int = 0
    code_length: int = 0


def count_label_columns(region: Region, header: Header, body: Indices) -> int:
    """The columns before the figures: the first, those of words, codes before a name, and years."""
    rows = [region.row(int(index)) for index in body[region.has_values[body] & (region.fill[body] > 1)][:12]]
    figures = header.value_columns
    first_word = next((at for at in range(region.width) if at not in figures), 0)
    codes_end = first_word if first_word < min(5, max(figures, default=0)) else 0

    def is_label(at: int) -> bool:
        cells = [cell for row in rows if (cell := row.cells[at])]
        is_padded = any(re.fullmatch("0[0-9]+", cell) for cell in cells)
        is_years = len(cells) > 2 and all(re.fullmatch(vocabulary.YEAR, cell) for cell in cells)
        is_key_part = (
            at < 4 and all(re.fullmatch("[0-9]{2}", cell) for cell in cells) and (rows[0].cells[0] or "")[:1] == "0"
        )
        return at <= codes_end or at not in figures or is_padded or is_years or is_key_part

    if not rows or region.width == 1:
        return region.width if not figures else 0
    return next((at for at in range(region.width) if not is_label(at)), region.width)


class _Reader:
    def __init__(self, region: Region, header: Header, body: Indices, label_count: int) -> None:
        self._region, self._body = region, body
        self._label_count = label_count
        self._figure_columns = [at for at in header.value_columns if at >= label_count]
        self._is_narrow = np.percentile(region.fill[body], 75) < 3

    def bare_rows(self) -> Indices:
        """Places in the body of the rows that have a label or two and no figures."""
        region, body = self._region, self._body
        figures = region.kinds[:, self._figure_columns][body]
        has_no_figures = ~(figures >= Kind.PLACEHOLDER).any(axis=1)
        is_short = region.fill[body] <= (2 if self._figure_columns else 1)
        is_unlabelled = ~region.kinds[body, : self._label_count].any(axis=1)
        has_only_years = (region.fill[body] == 1) & ~region.has_amounts[body] & region.has_values[body]
        are_units = is_unlabelled & (figures == Kind.WORD).any(axis=1)
        return np.flatnonzero((has_no_figures & is_short) | are_units | (has_only_years & is_unlabelled))

    def _depth(self, index: int) -> int:
        """Of the last label of a row, since a code may stand before it."""
        row = self._region.row(index)
        labels = [at for at in row.filled if at < max(1, self._label_count)]
        at = next((at for at in reversed(labels) if at in row.words), labels[0] if labels else 0)
        return at * COLUMN_INDENT + self._region.indent(index, at)

    def _banner(self, row: Row) -> str:
        """A table that is printed across two pages has it twice."""
        over = [at for at in row.filled if at >= self._label_count and self._figure_columns]
        texts = list(dict.fromkeys(" ".join((row.cells[at] or "").split()) for at in over))
        if len(over) == len(row.filled):
            is_lone_year = bool(row.values) and self._label_count > 0
            is_text = len(texts) == 1 and (bool(row.words) or is_lone_year)
            return " / ".join(texts) if is_text or is_row_of_units(row, self._figure_columns) else ""
        return texts[0] if len(texts) == 1 and row.reach.get(over[0], 0) > over[0] else ""

    def _side_heading(self, place: int, label: str, is_habit: bool) -> Heading | None:
        index = int(self._body[place])
        row, following = self._region.row(index), self._region.row(int(self._body[place + 1]))
        depth, is_code = self._depth(index), bool(_CODE.fullmatch(row.first))
        heads_codes = is_code and following.first.startswith(row.first) and len(following.first) > len(row.first)
        if heads_codes and following.filled[0] == row.filled[0]:
            return Heading(index, label, Style.SIDE, code_length=len(row.first))
        if sum(at < self._label_count for at in row.filled) > 1 and not (is_habit and row.is_after_gap):
            return None
        is_lead_in = re.search(vocabulary.SOME_OF_LABEL, label) or re.search(vocabulary.ALL_OF_LABEL, label)
        if self._figure_columns and (is_lead_in or re.search(vocabulary.UNFINISHED_LABEL, label)):
            return Heading(index, label, Style.LEAD_IN, depth)
        is_outdented = self._depth(int(self._body[place + 1])) > depth and bool(self._figure_columns)
        is_set_off = row.is_after_gap and not self._is_narrow
        is_shown = (
            is_outdented
            or label.endswith(":")
            or row.reach.get(row.filled[0], 0) >= min(self._label_count, self._region.width - 1) > 0
        )
        is_a_label = bool(row.words) or row.kinds[row.filled[0]] == Kind.YEAR
        is_year_among_years = not row.words and following.kinds[row.filled[0]] == Kind.YEAR
        if is_a_label and not is_year_among_years and (is_habit or is_set_off or is_shown):
            return Heading(index, label, Style.SIDE, depth)
        return None

    def headings(self) -> list[Heading]:
        places = [int(place) for place in self.bare_rows() if place + 1 < len(self._body)]
        if self._region.width < 2 or len(places) > min(_MOST_HEADINGS, 0.6 * len(self._body)):
            return []
        # A table that opens with a lone label has more of them. Otherwise it is a row whose numbers are missing.
        lone = [place for place in places if self._region.fill[self._body[place]] == 1]
        has_gaps = any(self._region.is_after_gap[self._body[place]] for place in lone[1:])
        is_habit = len(lone) > 1 and lone[0] == 0 and (not self._is_narrow or has_gaps)
        found = []
        for place in places:
            row = self._region.row(int(self._body[place]))
            banner = self._banner(row)
            if banner:
                found.append(Heading(int(self._body[place]), banner, Style.BANNER))
            labels = [row.cells[at] or "" for at in row.filled if at < self._label_count or not self._figure_columns]
            if labels and (banner or len(labels) == len(row.filled)):
                opens_alike = is_habit and not self._opens_with_banner(lone)
                side = self._side_heading(place, " ".join(" ".join(labels).split()), opens_alike or bool(banner))
                found += [side] if side else []
        return found

    def _opens_with_banner(self, lone: list[int]) -> bool:
        return bool(self._banner(self._region.row(int(self._body[lone[0]]))))

    def depths(self, data: Indices) -> list[int]:
        return [self._depth(int(index)) for index in data]


def read_headings(
    region: Region, header: Header, body: Indices, label_count: int
) -> tuple[list[Heading], Indices, list[int]]:
    """The headings, the rows that are left, and if there are side headings how far each of those is indented."""
    if not len(body):
        return [], body, []
    reader = _Reader(region, header, body, label_count)
    headings = reader.headings()
    data = np.setdiff1d(body, [heading.index for heading in headings]) if headings else body
    needs_depths = any(heading.style is not Style.BANNER for heading in headings) and len(data) <= 20_000
    return headings, data, reader.depths(data) if needs_depths else [0] * len(data)
