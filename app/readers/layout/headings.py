"""Tells what a row without figures is: a heading of the rows below, the start of their label, or a row of its own."""

import re
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from app.readers import vocabulary
from app.readers.layout.header import Header
from app.readers.layout.region import Indices, Kind, Region, Row
from app.readers.layout.stub import Stub
from app.readers.layout.value_labels import is_heading_with_unit, is_row_of_units, is_unit

_MOST_HEADINGS = 5_000
_LONGEST_CODE = 12
_CONTINUED = re.compile(r"(?i)^noch\s*:\s*|^noch (?=\w)|\s*\(Fortsetzung\)$")
_CODE = re.compile(r"[0-9][0-9.]*")
_OUTLINE_MARK = re.compile(r"(?:[IVX]{1,4}|[A-H])[.)]?")


class Style(Enum):
    BANNER = auto()
    """It stands over the figures."""
    SIDE = auto()
    """It stands among the labels."""
    LEAD_IN = auto()
    """ "Kinos mit" or "darunter:", which the labels below complete."""
    TAIL = auto()
    """The end of the label above, which has its figures on its first line."""


@dataclass(frozen=True)
class Heading:
    index: int
    text: str
    style: Style
    depth: int = 0
    code_length: int = 0
    """Of a heading whose code starts the codes below it."""
    is_wrapped: bool = False
    """It is the first line of a single row's label."""
    codes: tuple[tuple[int, str], ...] = ()
    """Each column and code of a wrapped label that has them on its first line."""


def _is_code(label: str) -> bool:
    return len(label) <= _LONGEST_CODE or not re.search(vocabulary.WORDED, label)


def count_label_columns(region: Region, header: Header, body: Indices) -> int:
    """The columns before the figures: the first, those of words, codes before a name, and years."""
    rows = [region.row(int(index)) for index in body[region.has_values[body] & (region.fill[body] > 1)][:12]]
    figures = header.value_columns
    first_word = next((at for at in range(region.width) if at not in figures), 0)
    codes_end = first_word if first_word < min(5, max(figures, default=0)) else 0
    # A corner that is merged sideways stands over labels, whatever they look like.
    corners = [row.reach.get(0, 0) for row in region.rows(header.start, header.end) if row.cells[0]]
    if corners and corners[-1] < min(4, region.width - 1):
        codes_end = max(codes_end, corners[-1])

    def is_sole_date(at: int, cells: list[str]) -> bool:
        """The day that all rows were counted on, with more labels after it."""
        is_date = len(set(cells)) == 1 and re.fullmatch(vocabulary.LOOKS_LIKE_DATE, cells[0])
        return bool(is_date) and at + 1 not in figures and at < max(figures)

    def is_label(at: int) -> bool:
        cells = [cell for row in rows if (cell := row.cells[at])]
        is_padded = any(re.fullmatch("0[0-9]+", cell) for cell in cells)
        is_years = len(cells) > 2 and all(re.fullmatch(vocabulary.YEAR, cell) for cell in cells)
        is_key_part = (
            at < 4 and all(re.fullmatch("[0-9]{2}", cell) for cell in cells) and (rows[0].cells[0] or "")[:1] == "0"
        )
        return at <= codes_end or at not in figures or is_padded or is_years or is_key_part or is_sole_date(at, cells)

    if not rows or region.width == 1:
        return region.width if not figures else 0
    return next((at for at in range(region.width) if not is_label(at)), region.width)


class _Reader:
    def __init__(self, region: Region, header: Header, body: Indices, label_count: int, stub: Stub) -> None:
        self._region, self._body, self._stub = region, body, stub
        self._row, self._depth_at = stub.row, stub.depth
        self._label_count = label_count
        self._figure_columns = [at for at in header.value_columns if at >= label_count]
        self._is_narrow = np.percentile(region.fill[body], 75) < 3

    def bare_rows(self) -> Indices:
        """Places in the body of the rows that have a label or two and no figures."""
        region, body = self._region, self._body
        figures = region.kinds[:, self._figure_columns][body]
        has_no_figures = np.asarray(~(figures >= Kind.PLACEHOLDER).any(axis=1))
        is_short = region.fill[body] <= (2 if self._figure_columns else 1)
        # A line number and a code may stand before the first line of a label.
        is_short[:-1] |= (region.fill[body[:-1]] == 3) & (region.kinds[body[1:], 0] == Kind.EMPTY)
        is_unlabelled = ~region.kinds[body, : self._label_count].any(axis=1)
        are_units = is_unlabelled & (figures == Kind.WORD).any(axis=1)
        is_year_or_scale = is_unlabelled & (region.fill[body] == 1)
        for place in np.flatnonzero(is_year_or_scale & region.has_amounts[body])[:_MOST_HEADINGS]:
            is_year_or_scale[place] = is_unit(self._row(int(place)).first)
        for place in (
            np.flatnonzero(~has_no_figures & (region.fill[body] == 2))[:_MOST_HEADINGS] if region.grid.merges else ()
        ):
            has_no_figures[place] = is_heading_with_unit(self._row(int(place)))
        return np.flatnonzero((has_no_figures & is_short) | are_units | (is_year_or_scale & region.has_values[body]))

    def _banner(self, row: Row) -> str:
        """A table that is printed across two pages has it twice."""
        over = [at for at in row.filled if at >= self._label_count and self._figure_columns]
        texts = list(dict.fromkeys(" ".join((row.cells[at] or "").split()) for at in over))
        if len(over) == len(row.filled):
            is_lone_year = bool(row.values) and self._label_count > 0
            is_text = len(texts) == 1 and (bool(row.words) or is_lone_year)
            return " / ".join(texts) if is_text or is_row_of_units(row, self._figure_columns) else ""
        return texts[0] if len(texts) == 1 and row.reach.get(over[0], 0) > over[0] else ""

    def _heads_codes(self, place: int) -> bool:
        row, following = self._row(place), self._row(place + 1)
        is_prefix = following.first.startswith(row.first) and len(following.first) > len(row.first)
        return bool(_CODE.fullmatch(row.first)) and is_prefix and following.filled[0] == row.filled[0]

    def _heads_numbered_rows(self, place: int) -> bool:
        """ "II. Straßenbau" above rows that are numbered in digits."""
        row, following = self._row(place), self._row(place + 1)
        is_numbered = _CODE.fullmatch(following.cells[0] or "") and len(following.filled) > len(row.filled)
        return bool(len(row.filled) == 2 and _OUTLINE_MARK.fullmatch(row.cells[0] or "") and is_numbered)

    def _lead_in(self, place: int, labels: list[str]) -> Heading | None:
        stub, index, depth = self._stub, int(self._body[place]), self._depth_at(place)
        if len(labels) == 1:
            is_opener = re.search(vocabulary.SOME_OF_LABEL, labels[0]) or re.search(vocabulary.ALL_OF_LABEL, labels[0])
            if is_opener and self._repeats_first_label(place):
                return Heading(index, labels[0], Style.SIDE, depth)
            is_wrapped = not re.search(vocabulary.OPEN_LEAD_IN, labels[0]) and stub.is_wrapped(place)
            is_lead_in = is_opener or is_wrapped or stub.leads_in(place)
            return Heading(index, labels[0], Style.LEAD_IN, depth, is_wrapped=is_wrapped) if is_lead_in else None
        codes = tuple(zip(self._row(place).filled[: len(labels) - 1], labels, strict=False))
        if any(self._row(place + 1).cells[at] or not _is_code(code) for at, code in codes):
            return None
        after = stub.entry_after(place + 1)
        is_only_row_of_code = after is None or not self._row(after).values or self._row(after).cells[codes[0][0]]
        if is_only_row_of_code or stub.is_wrapped(place) or stub.leads_in(place):
            return Heading(index, labels[-1], Style.LEAD_IN, depth, is_wrapped=True, codes=codes)
        return None

    def _is_next_line_of(self, above: Heading, place: int) -> bool:
        is_unfinished = above.style is Style.LEAD_IN and not re.search(vocabulary.BARE_LEAD_IN, above.text)
        return is_unfinished and above.index + 1 == self._body[place] and not self._row(place).is_after_gap

    def _is_last_line(self, place: int, label: str) -> bool:
        if place == 0 or not self._figure_columns or self._row(place).is_after_gap:
            return False
        above = self._row(place - 1)
        start = above.words.get(self._row(place).filled[0], "")
        goes_on = re.search(vocabulary.UNFINISHED_LABEL, start) or re.match(r"(?:und|u\.|sowie|oder) (?!zwar)", label)
        return bool(start and above.values and goes_on and not re.search(vocabulary.OPEN_LEAD_IN, label))

    def _repeats_first_label(self, place: int) -> bool:
        return place > 1 and self._row(place + 1).first == self._row(0).first != self._row(place - 1).first

    def _starts_over(self, place: int) -> bool:
        """It follows a total, or the rows below it begin again with the table's first label."""
        if place == 0 or not self._figure_columns:
            return False
        above, following = self._row(place - 1), self._row(place + 1)
        is_after_total = any(re.search(vocabulary.TOTAL_LABEL, word) for word in above.words.values())
        return bool(following.values) and (is_after_total or self._repeats_first_label(place))

    def _is_shown_as_heading(self, place: int, label: str) -> bool:
        row = self._row(place)
        is_outdented = bool(self._figure_columns) and (self._stub.is_next_indented(place) or self._stub.has_lines)
        is_set_off = row.is_after_gap and not self._is_narrow
        runs_across = row.reach.get(row.filled[0], 0) >= min(self._label_count, self._region.width - 1) > 0
        return is_outdented or is_set_off or runs_across or label.endswith(":") or self._starts_over(place)

    def _side_heading(self, place: int, labels: list[str], is_habit: bool) -> Heading | None:
        index, row = int(self._body[place]), self._row(place)
        label = _CONTINUED.sub("", " ".join(labels))
        if self._heads_codes(place):
            return Heading(index, label, Style.SIDE, code_length=len(row.first))
        if self._figure_columns and self._heads_numbered_rows(place):
            return Heading(index, label, Style.SIDE, self._depth_at(place))
        if self._figure_columns and (lead_in := self._lead_in(place, labels)):
            return lead_in
        if sum(at < self._label_count for at in row.filled) > 1 and not (is_habit and row.is_after_gap):
            return None
        is_year_over_others = row.kinds[row.filled[0]] == Kind.YEAR != self._row(place + 1).kinds[row.filled[0]]
        if (row.words or is_year_over_others) and (is_habit or self._is_shown_as_heading(place, label)):
            return Heading(index, label, Style.SIDE, self._depth_at(place))
        return None

    def _has_habit_of_side_headings(self, places: list[int]) -> bool:
        """A table that opens with a lone label has more of them. Otherwise it is a row whose numbers are missing."""
        lone = [place for place in places if self._region.fill[self._body[place]] == 1]
        banners = next((at for at, place in enumerate(lone) if place != at or not self._banner(self._row(place))), 0)
        sides = [place for place in lone if not self._banner(self._row(place))]
        has_gaps = any(self._row(place).is_after_gap for place in lone[1:])
        return len(lone) > 1 and sides[:1] == [banners] and (not self._is_narrow or has_gaps)

    def headings(self) -> list[Heading]:
        places = [int(place) for place in self.bare_rows() if place + 1 < len(self._body)]
        if self._region.width < 2 or len(places) > min(_MOST_HEADINGS, 0.6 * len(self._body)):
            return []
        is_habit = self._has_habit_of_side_headings(places)
        found: list[Heading] = []
        for place in places:
            row = self._row(place)
            if banner := self._banner(row):
                found.append(Heading(int(self._body[place]), _CONTINUED.sub("", banner), Style.BANNER))
            beside = [at for at in row.filled if at < self._label_count or not self._figure_columns]
            labels = [" ".join((row.cells[at] or "").split()) for at in beside]
            if len(labels) == len(row.filled) == 1 and found and self._is_next_line_of(found[-1], place):
                found.append(Heading(int(self._body[place]), labels[0], Style.LEAD_IN, self._depth_at(place)))
            elif len(labels) == len(row.filled) == 1 and self._is_last_line(place, labels[0]):
                found.append(Heading(int(self._body[place]), labels[0], Style.TAIL))
            elif labels and (banner or len(labels) == len(row.filled)):
                side = self._side_heading(place, labels, is_habit or bool(banner))
                found += [side] if side else []
        return found


def read_headings(
    region: Region, header: Header, body: Indices, label_count: int, stub: Stub
) -> tuple[list[Heading], Indices, list[int]]:
    """The headings, the rows that are left, and if there are side headings how far each of those is indented."""
    if not len(body):
        return [], body, []
    headings = _Reader(region, header, body, label_count, stub).headings()
    places = np.flatnonzero(~np.isin(body, [heading.index for heading in headings]))
    needs_depths = any(heading.style is not Style.BANNER for heading in headings) and len(places) <= 20_000
    return headings, body[places], list(map(stub.depth, places.tolist())) if needs_depths else [0] * len(places)
