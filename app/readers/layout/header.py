"""Finds the header among the first rows of a grid, and makes column names of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from app.readers import vocabulary
from app.readers.types.values import is_value

Cells = Sequence[str | None]

_PERIOD = re.compile(rf"(?:19|20)[0-9]{{2}}|{vocabulary.LOOKS_LIKE_DATE}")
_LONGEST_GROUP_LABEL = 100


@dataclass(frozen=True)
class Row:
    number: int
    cells: Cells

    @property
    def filled(self) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if cell]

    @property
    def text(self) -> str:
        return " ".join(" ".join(filter(None, self.cells)).split())


def column_names(rows: Sequence[Cells]) -> list[str]:
    """Join stacked labels. An empty cell continues its left neighbour, as a merged cell would, within their parent."""
    width = len(rows[0])
    labels: list[list[str]] = [[] for _ in range(width)]
    parent_starts: set[int] = set()
    for level, row in enumerate(rows):
        has_child = [any(lower[at] for lower in rows[level + 1 :]) for at in range(width)]
        spanning = None
        for at, cell in enumerate(row):
            if cell or at in parent_starts:
                spanning = cell if has_child[at] else None
            label = cell or (spanning if has_child[at] else None)
            if label and label not in labels[at][-1:] and not (level and label in vocabulary.PLACEHOLDERS):
                labels[at].append(label)
        parent_starts.update(at for at, cell in enumerate(row) if cell)
    names = [" ".join(parts) for parts in labels]
    for at, name in enumerate(names):
        # One merged cell that names its columns line by line.
        lines = name.splitlines()
        if len(lines) > 2 and names[at + 1 : at + len(lines)] == [""] * (len(lines) - 1):
            names[at : at + len(lines)] = lines
    return names


class HeaderFinder:
    """Tells header rows from data by what the columns below them hold."""

    def __init__(self, top: Sequence[Row], later: Sequence[Row]) -> None:
        self._rows = top
        sample = [*top, *later]
        self._columns = [
            [cell for cell in column if cell] for column in zip(*(row.cells for row in sample), strict=True)
        ]
        self.valued = {at for at, cells in enumerate(self._columns) if self._holds_values(cells)}
        self.typical_fill = median(len(row.filled) for row in sample[len(sample) // 3 :])

    def find(self) -> tuple[list[Row], list[Row], int]:
        """The rows above the header, the header's rows, and the number of the first row after them."""
        start = self._after_metadata()
        anchor, first_data = self._anchor(start)
        if anchor is None:
            return list(self._rows[:first_data]), [], self._rows[first_data].number
        header = [self._rows[anchor]]
        end = anchor + 1
        while end < len(self._rows) and self._continues(header, self._rows[end]):
            if not self._numbers_the_columns(self._rows[end], header):
                header.append(self._rows[end])
            end += 1
        while anchor > start and self._groups(self._rows[anchor - 1], header):
            anchor -= 1
            header.insert(0, self._rows[anchor])
        return list(self._rows[:anchor]), header, self._rows[end - 1].number + 1

    @staticmethod
    def _holds_values(cells: list[str]) -> bool:
        kinds = [is_value(cell) for cell in cells if cell not in vocabulary.PLACEHOLDERS]
        below_labels = kinds[kinds.index(True) :] if True in kinds else []
        # Many words first, then one number, is a column of words.
        return bool(below_labels) and 2 * sum(below_labels) >= len(below_labels) and len(kinds) - len(below_labels) < 12

    def _split(self, row: Row) -> tuple[dict[int, str], dict[int, str]]:
        """A row's values and its words, in the columns that hold values."""
        cells = {
            at: cell for at in sorted(self.valued) if (cell := row.cells[at]) and cell not in vocabulary.PLACEHOLDERS
        }
        values = {at: cell for at, cell in cells.items() if is_value(cell)}
        return values, {at: cell for at, cell in cells.items() if at not in values}

    def _are_periods(self, values: dict[int, str]) -> bool:
        def stands_out(at: int) -> bool:
            return 2 * sum(bool(_PERIOD.fullmatch(cell)) for cell in self._columns[at]) <= len(self._columns[at])

        return all(map(_PERIOD.fullmatch, values.values())) and any(map(stands_out, values))

    def _are_labels(self, values: dict[int, str]) -> bool:
        """Years, dates or an even sequence: numbers that can name columns."""
        if self._are_periods(values):
            return True
        whole = [int(cell) for cell in values.values() if re.fullmatch("[0-9]{1,9}", cell)]
        steps = {b - a for a, b in pairwise(whole)}
        return len(whole) == len(values) > 2 and len(steps) == 1 and min(steps) > 0

    def _after_metadata(self) -> int:
        """Skip leading rows of the kind "Stand: | 2024"."""
        start = 0
        for at, (row, following) in enumerate(pairwise(self._rows[:15])):
            if len(row.filled) > 2 and not row.text.startswith("#"):
                break
            narrower = len(row.filled) < self.typical_fill
            label = row.cells[row.filled[0]] or ""
            values, words = self._split(following)
            header_follows = bool(words) and not values and len(following.filled) >= self.typical_fill
            labelled = re.search(vocabulary.METADATA_LABEL, label) and (
                narrower or header_follows or len(row.filled) == 1 < len(row.cells)
            )
            set_apart = following.number > row.number + 1 and header_follows and row.filled[0] == 0
            if labelled or set_apart:
                start = at + 1
        return start

    def _anchor(self, start: int) -> tuple[int | None, int]:
        """The fullest row of labels before the data starts, and where it starts."""
        candidates: dict[int, bool] = {}
        first_data = start
        for at, row in enumerate(self._rows[start:], start):
            values, words = self._split(row)
            has_header = any(len(self._rows[n].filled) >= max(2, 0.4 * self.typical_fill) for n in candidates)
            if not values or (not has_header and (len(words) >= len(values) or self._are_labels(values))):
                candidates[at] = bool(words or values)
            elif has_header or (len(row.filled) >= self.typical_fill / 2 and not self._header_comes_later(at)):
                first_data = at
                break
        # Words above numbers are proof of a header; without any, the first full row is taken for one.
        fills = {at: len(self._rows[at].filled) for at in candidates}
        fullest = max(fills.values(), default=0)
        proven = {at: fill for at, fill in fills.items() if candidates[at] and 2 * fill > fullest}
        fills, needed = (proven, max(proven.values())) if proven else (fills, 0.7 * fullest)
        anchor = next((at for at, fill in fills.items() if fill >= needed and fill > 0.34 * self.typical_fill), None)
        return anchor, first_data

    def _header_comes_later(self, at: int) -> bool:
        """Totals or a date may stand above the header."""
        for row in self._rows[at + 1 : at + 8]:
            values, words = self._split(row)
            if not values and 2 * len(words) > len(self.valued) and len(row.filled) >= len(self._rows[at].filled):
                return True
        return False

    def _named(self, header: Sequence[Row]) -> int:
        return len(set(filter(None, column_names([row.cells for row in header]))))

    def _lacks_stub(self, row: Row) -> bool:
        stub = row.cells[0]
        return not stub or (0 not in self.valued and is_value(stub))

    def _continues(self, header: list[Row], row: Row) -> bool:
        if len(row.filled) < 2 or row.number > header[-1].number + 3:
            return False
        if not row.cells[0] and set(row.cells) <= {None, *vocabulary.PLACEHOLDERS}:
            return True
        values, words = self._split(row)
        helps = self._named([*header, row]) > self._named(header)
        if values:
            years_below_groups = helps and len(values) > 1 and self._are_periods(values)
            numbering = self._numbers_the_columns(row, header)
            # In a table of nothing but numbers under a plain header, 1, 2, 3 can be data.
            is_stacked = len(header) > 1 or self._named(header) < len(row.filled)
            numbers_only = numbering and (is_stacked or len(values) < len(row.filled) or self._lacks_stub(row))
            return years_below_groups or numbers_only or (self._lacks_stub(row) and self._are_labels(values))
        if not words:
            return helps and not self.valued and self._lacks_stub(row) and bool(header[0].cells[0])
        units = all(re.match(vocabulary.UNIT_LABEL, word) for word in words.values())
        is_section = len(set(row.cells) - {None}) == 1 and not units
        if is_section or any(self._columns[at].count(word) > 2 for at, word in words.items()):
            return False
        all_words = len(words) == len(self.valued) and (len(set(words.values())) > 2 or (0 in words and len(words) > 1))
        return helps or units or all_words or self._lacks_stub(row)

    def _numbers_the_columns(self, row: Row, header: list[Row]) -> bool:
        """The 1, 2, 3 under the header of an official table, unless it is all that tells the columns apart."""
        cells = [row.cells[at] for at in row.filled]
        counts_up = len(cells) > 2 and cells == [str(n + 1) for n in range(len(cells))]
        return counts_up and sum(any(label.cells[at] for label in header) for at in row.filled) * 2 > len(cells)

    def _groups(self, row: Row, header: list[Row]) -> bool:
        """Whether a row above the header labels groups of its columns, and is no title."""
        values, _ = self._split(row)
        cells = [row.cells[at] or "" for at in row.filled]
        if row.filled == [0] or header[0].number > row.number + 2 or (values and not self._are_periods(values)):
            return False
        over_a_label = any(lower.cells[row.filled[0]] for lower in header)
        if len(cells) == 1 and (len(cells[0]) > _LONGEST_GROUP_LABEL or not over_a_label):
            return False
        spans = len(cells) > 1 and (len(set(cells)) < len(cells) or any(b - a > 1 for a, b in pairwise(row.filled)))
        adjoins = header[0].number == row.number + 1
        return self._named([row, *header]) > self._named(header) or (
            spans and adjoins and row.filled[-1] < len(row.cells) - 1
        )
