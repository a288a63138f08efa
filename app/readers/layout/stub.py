"""The labels at the left of a table: how far each is indented, and whether it goes on in the next row."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice

from app.readers import vocabulary
from app.readers.layout.region import Indices, Kind, Region, Row

COLUMN_INDENT = 100
"""A label that starts one column further right counts as indented by this many spaces."""
_ROWS_COMPARED = 300
_MOST_KINDS_OF_LINES, _FEWEST_ENTRIES = 6, 3
# Letters differ in width, so a full line may have this share of the longest one's.
_FULL_LINE = 0.8
_SHORTEST_FULL_LINE = 24
_LEAST_TELLING_SUM = 100
_COUNT = re.compile("[0-9]{1,15}")


def _has_lines(region: Region, body: Indices, label_count: int) -> bool:
    """Each name has a few lines, which the last column of labels tells apart: "m", "w" and "z"."""
    rows = body[:_ROWS_COMPARED]
    rows = rows[(region.kinds[rows, label_count:] == Kind.VALUE).any(axis=1)]
    if label_count < 2 or not len(rows):
        return False
    is_named, is_line = (region.kinds[rows, label_count - back] == Kind.WORD for back in (2, 1))
    if not is_line.all() or not _FEWEST_ENTRIES <= is_named.sum() < len(rows):
        return False
    *further_left, _names, lines = region.cells(rows).get_columns()[:label_count]
    # In a list whose rows have names of their own, a column with gaps holds remarks.
    for at, column in enumerate(further_left):
        is_new = (region.kinds[rows, at] == Kind.WORD) & column.ne_missing(column.shift()).to_numpy()
        if (is_new & ~is_named).any():
            return False
    kinds = lines.n_unique()
    # Each name has each line once, or else the lines come strictly in turn and a name may stand on any.
    are_once = is_named.mean() <= 0.7 and len(set(zip(is_named.cumsum(), lines, strict=True))) == len(rows)
    are_in_turn = len(rows) >= _FEWEST_ENTRIES * kinds and (lines == lines.shift(kinds)).all()
    return 1 < kinds <= _MOST_KINDS_OF_LINES and bool(are_once or are_in_turn)


def without_echoes(region: Region, body: Indices, label_count: int) -> Region:
    """A table that is printed across two pages has its labels again at the right, also in rows without figures."""
    beyond = region.kinds[:, label_count:][body]
    has_only_words = (beyond == Kind.WORD).any(axis=1) & ~(beyond > Kind.WORD).any(axis=1)
    echoes = [
        (index, at)
        for index in body[has_only_words][:_ROWS_COMPARED].tolist()
        for at, word in region.row(index).words.items()
        if at >= label_count and word in region.row(index).cells[:label_count]
    ]
    if not echoes:
        return region
    kinds = region.kinds.copy()
    kinds[tuple(zip(*echoes, strict=True))] = Kind.EMPTY
    return Region(region.grid, region.numbers, region.positions, kinds, region.is_after_gap)


class Stub:
    """A place is a row's number within the body."""

    def __init__(self, region: Region, body: Indices, label_count: int) -> None:
        self._region, self._body = region, body
        self.has_lines = _has_lines(region, body, label_count)
        self.width = max(1, label_count - self.has_lines)
        """Without the column that tells lines apart."""

    def row(self, place: int) -> Row:
        return self._region.row(int(self._body[place]))

    def _is_further_line(self, place: int) -> bool:
        return self.has_lines and min(self.row(place).words, default=0) == self.width

    def _name_column(self, row: Row) -> int:
        """That of its last label, since a code may stand before it."""
        labels = [at for at in row.filled if at < self.width]
        return next((at for at in reversed(labels) if at in row.words), labels[0] if labels else 0)

    def depth(self, place: int) -> int:
        while place and self._is_further_line(place):
            place -= 1
        at = self._name_column(self.row(place))
        return at * COLUMN_INDENT + self._region.indent(int(self._body[place]), at)

    def name(self, place: int) -> str:
        row = self.row(place)
        return re.sub(vocabulary.LEADER, r"\1", row.cells[self._name_column(row)] or "")

    def is_next_indented(self, place: int) -> bool:
        """In a list, the next row has a name in the same column, whatever stands right of it."""
        at, below = self._name_column(self.row(place)), self.row(place + 1)
        if re.search(vocabulary.WORDED, below.words.get(at, "")):
            return self._region.indent(int(self._body[place + 1]), at) > self.depth(place) % COLUMN_INDENT
        return self.depth(place + 1) > self.depth(place)

    def entry_after(self, place: int) -> int | None:
        following = range(place + 1, len(self._body))
        return next((other for other in following if not self._is_further_line(other)), None)

    def _length(self, place: int) -> int:
        return self.depth(place) % COLUMN_INDENT + max(map(len, self.name(place).splitlines()), default=0)

    @cached_property
    def _longest(self) -> int:
        return max(map(self._length, range(min(len(self._body), _ROWS_COMPARED))))

    @cached_property
    def _names(self) -> list[str]:
        return list(map(self.name, range(min(len(self._body), _ROWS_COMPARED))))

    def _is_full(self, place: int) -> bool:
        """The next row's first word would not have fitted into it."""
        with_next_word = self._length(place) + 1 + len(self.name(place + 1).partition(" ")[0])
        is_long = len(self.name(place)) >= _SHORTEST_FULL_LINE and with_next_word >= _FULL_LINE * self._longest
        return is_long and not self.row(place + 1).is_after_gap and not self.row(place).reach

    def _last_line(self, place: int) -> int | None:
        """The row with figures that a label which starts here would end in."""
        last = place + 1
        while last + 1 < len(self._body) and not self.row(last).values and self._is_full(last):
            last += 1
        return last if self.row(last).values else None

    def _rows_beside(self, first: int) -> Iterator[int]:
        """Those that follow it in its group."""
        place = self.entry_after(first)
        while place is not None and self.depth(place) >= self.depth(first):
            if self.depth(place) == self.depth(first):
                yield place
            place = self.entry_after(place)

    def _is_sum_of(self, place: int, others: Sequence[int]) -> bool:
        at = max(self.row(place).values, key=lambda at: (at >= self.width, -at))
        total, *parts = (self.row(own).cells[at] or "" for own in (place, *others))
        sums = list(accumulate(int(part) for part in parts if _COUNT.fullmatch(part)))
        return bool(_COUNT.fullmatch(total)) and int(total) > _LEAST_TELLING_SUM and int(total) in sums[1:]

    def _reads_on(self, place: int) -> bool:
        """By its words or its length, whatever follows."""
        label, is_set_off = self.name(place), self.row(place).is_after_gap
        is_cut_off = re.search(rf"{vocabulary.CUT_OFF_LABEL}|{vocabulary.UNFINISHED_LABEL}|\s[a-z]{{2,4}}$", label)
        return bool(is_cut_off) or (not is_set_off and (self._is_full(place) or self.name(place + 1)[:1].islower()))

    def _has_hanging_line(self, place: int) -> bool:
        """One indented row below it, which may have parts. A group with a single row may be closed by its total."""
        last = self._last_line(place)
        if last is None or not self.is_next_indented(place):
            return False
        is_total = re.search(vocabulary.TOTAL_LABEL, self.name(last))
        if others := list(islice(self._rows_beside(last), _ROWS_COMPARED)):
            is_named_once = not self.row(place).is_after_gap and self._names.count(self.name(last)) == 1
            return not is_total and (self._reads_on(place) or is_named_once) and self._is_sum_of(last, others)
        if self._reads_on(place) and (not is_total or self._is_full(place)):
            return True
        after = self.entry_after(last)
        if after is None or self.depth(after) != self.depth(place):
            return after is not None and self.depth(after) < self.depth(place)
        return bool(self.row(after).values) and not re.search(vocabulary.MAYBE_TOTAL_LABEL, self.name(after))

    def _goes_on_once(self, place: int) -> bool:
        """In "und in Tagespflege". Rows that each start with "für" complete a label in turn."""
        following, beside = self.name(place + 1), next(self._rows_beside(place + 1), None)
        goes_on = rf"{vocabulary.CONTINUING_LABEL}|^(?:bis|ohne|nach|an|auf|aus|zu[mr]?) "
        starts_alike = beside is not None and re.search(rf"{goes_on}|^[0-9]", self.name(beside))
        return bool(re.search(goes_on, following)) and not starts_alike and self._is_full(place)

    def is_wrapped(self, place: int) -> bool:
        """Whether a row without figures is the first line of the next row's label, and of no other."""
        label = self.name(place)
        if label.endswith(":"):
            return False
        is_cut_off = re.search(vocabulary.CUT_OFF_LABEL, label) and not re.search(vocabulary.MAYBE_TOTAL_LABEL, label)
        return self._has_hanging_line(place) or self._goes_on_once(place) or bool(is_cut_off and self._is_full(place))

    def leads_in(self, place: int) -> bool:
        """Whether the labels of one or more rows complete it."""
        label, following = self.name(place), self.row(place + 1)
        goes_on = re.search(vocabulary.CONTINUING_LABEL, self.name(place + 1)) and not following.is_after_gap
        return bool(re.search(vocabulary.UNFINISHED_LABEL, label) or (goes_on and " " in label))
