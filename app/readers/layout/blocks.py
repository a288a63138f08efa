"""Cuts a table out of a grid of cells, the same way for CSV files and sheets."""

import re
from dataclasses import dataclass

import polars as pl

from app.berlin.budget import is_export_frame
from app.core.failures import Unreadable
from app.core.messages import Listing, listed
from app.core.remarks import detail, note, warning
from app.core.spelling import shorten
from app.readers import vocabulary
from app.readers.layout.header import HeaderFinder, Row, column_names
from app.readers.parsed import Observations, distinct_names
from app.readers.types.values import is_value, trimmed

ROW = "\0row"
_FILL = "\0fill"
_TOP_ROWS = 60
_VALUE = f"^(?:{vocabulary.LOOKS_LIKE_NUMBER}|{vocabulary.LOOKS_LIKE_DATE})$"
_MOST_NOTES = 6


@dataclass
class Block:
    cells: pl.DataFrame
    seen: Observations
    rest: pl.DataFrame | None
    """The grid from where another table starts below this one."""


def numbered(grid: pl.DataFrame) -> pl.DataFrame:
    """Trimmed cells without the empty rows, each row with its number in the file."""
    if not grid.width:
        return pl.DataFrame(schema={ROW: pl.UInt32})
    return trimmed(grid).with_row_index(ROW, 1).filter(pl.any_horizontal(pl.exclude(ROW).is_not_null()))


def _rows(grid: pl.DataFrame, columns: list[str]) -> list[Row]:
    return [Row(row[0], row[1:]) for row in grid.select(ROW, *columns).iter_rows()]


def _texts(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(row.text for row in rows if re.search(r"[^\W_]", row.text)))


def _note(seen: Observations, place: str, rows: list[Row]) -> None:
    if texts := _texts(rows):
        shown = tuple(shorten(text, 240) for text in texts[:_MOST_NOTES])
        seen.add(note("text-around-table", place=place, lines=Listing(shown, len(texts) - len(shown), False, " · ")))


class _Body:
    """The rows under a header, from which everything that is not data is taken in turn."""

    def __init__(self, grid: pl.DataFrame, columns: list[str], finder: HeaderFinder, seen: Observations) -> None:
        self.columns = columns
        self.frame = grid.with_columns(pl.sum_horizontal(pl.col(columns).is_not_null()).alias(_FILL))
        # A table that is printed across two pages has its section labels twice.
        sparse = self.frame.filter(pl.col(_FILL).is_between(2, finder.typical_fill / 4))
        if sparse.height and (twice := sparse.filter(pl.min_horizontal(columns) == pl.max_horizontal(columns))).height:
            once = pl.when(pl.col(ROW).is_in(twice[ROW].implode())).then(1).otherwise(_FILL)
            self.frame = self.frame.with_columns(once.alias(_FILL))
        self._valued = [columns[at] for at in sorted(finder.valued)]
        self._is_narrow = finder.typical_fill < 3
        self._after_gap = grid.filter(pl.col(ROW).diff() > 1)[ROW].implode()
        self._seen = seen

    def _drop(self, numbers: list[int]) -> None:
        if numbers:
            self.frame = self.frame.filter(~pl.col(ROW).is_in(numbers))

    def drop_repeated_headers(self, header: list[Row]) -> None:
        repeats: list[int] = []
        for row in header:
            labels = {self.columns[at]: (row.cells[at] or "").lower() for at in row.filled}
            words = {name: label for name, label in labels.items() if not is_value(label)}
            # A row of years is only a header again if it is the same throughout.
            compared, needed = (words, max(2, len(labels) * 0.4)) if len(words) > 1 else (labels, max(2, len(labels)))
            same = [pl.col(name).str.to_lowercase() == label for name, label in compared.items()]
            repeats += self.frame.filter(same[0]).filter(pl.sum_horizontal(same) >= needed)[ROW].to_list()
        if repeats:
            self._seen.add(detail("repeated-headers-dropped", count=len(set(repeats))))
        self._drop(repeats)

    def split_off_next_table(self) -> pl.DataFrame | None:
        """After an empty row, a row of words over the numbers is another table's header."""
        after_gap = pl.col(ROW).is_in(self._after_gap)
        if not self._valued or not self.frame.select(after_gap.any()).item():
            return None
        valued = pl.col(self._valued)
        values = pl.sum_horizontal(valued.str.contains(_VALUE))
        years = pl.sum_horizontal(valued.str.contains(r"^(?:19|20)[0-9]{2}$"))
        words = pl.sum_horizontal(~valued.str.contains(_VALUE) & ~valued.is_in(sorted(vocabulary.PLACEHOLDERS)))
        only_years = (years == values) & (years > 1) & (years.shift(-1) < years)
        is_header = (
            (pl.col(_FILL) > 1)
            & (((values == 0) & (words * 3 >= len(self._valued))) | only_years)
            & (values.shift(-1) > 0)
        )
        marked = self.frame.with_columns(block=after_gap.cum_sum(), is_header=is_header, values=values)
        opens_block = pl.col("values").cum_sum().over("block") == pl.col("values")
        headers = marked.filter(pl.col("is_header") & opens_block & (pl.col("block") > 0))
        if headers.is_empty():
            return None
        start = marked.filter(pl.col("block") == headers["block"][0])[ROW][0]
        rest = self.frame.filter(pl.col(ROW) >= start).drop(_FILL)
        self.frame = self.frame.filter(pl.col(ROW) < start)
        self._seen.add(warning("another-table-below", row=start))
        return rest

    def _is_remark(self, row: Row, after_gap: bool) -> bool:
        first, *others = (row.cells[at] or "" for at in row.filled)
        if others:
            return (
                (first.endswith(":") or bool(re.search(vocabulary.FOOTNOTE, first)))
                and (after_gap or not self._is_narrow)
                and not re.search(vocabulary.TOTAL_LABEL, first)
            )
        if is_value(first) or first in vocabulary.PLACEHOLDERS:
            return False
        if re.search(vocabulary.FOOTNOTE, first):
            return len(self.columns) > 1 or after_gap
        in_values = self.columns[row.filled[0]] in self._valued
        return len(self.columns) > 1 and (
            after_gap or in_values or (len(first) > 60 and " " in first and not self._is_narrow)
        )

    def take_footnotes(self) -> None:
        tail = _rows(self.frame.tail(_TOP_ROWS), self.columns)
        start = len(tail)
        for at in range(len(tail) - 1, 0, -1):
            row = tail[at]
            if len(row.filled) > 2:
                break
            if self._is_remark(row, after_gap=row.number > tail[at - 1].number + 1):
                start = at
            elif any(is_value(cell) for cell in row.cells if cell) or (self._is_narrow and len(row.filled) > 1):
                break
        _note(self._seen, "below", tail[start:])
        self._drop([row.number for row in tail[start:]])

    def take_sections(self) -> pl.Series | None:
        """Rows that hold only a label head the rows below them. Returns each remaining row's label."""
        if len(self.columns) < 2 or self.frame.is_empty():
            return None
        label = pl.coalesce(self.columns)
        lone = self.frame.filter(pl.col(_FILL) == 1).filter(~label.str.contains(_VALUE))
        lone = lone.filter(~label.is_in(sorted(vocabulary.PLACEHOLDERS)))
        if lone.is_empty() or 2 * lone.height > self.frame.height:
            return None
        rules = lone.filter(
            label.str.contains(r"^(?:[-_=*]{3,}|#.*)$") | label.str.contains(r"(?i)^(?:quelle|stand|hinweis)\w*:")
        )
        _note(self._seen, "within", _rows(rules.head(_TOP_ROWS), self.columns))
        self._drop(rules[ROW].to_list())
        lone = lone.join(rules, on=ROW, how="anti")
        # Otherwise a lone name is just a row whose numbers are missing.
        in_values = pl.any_horizontal(pl.col(self._valued).is_not_null()) if self._valued else pl.lit(False)
        heads_the_body = not self._is_narrow and lone.height > 1 and lone[ROW][0] == self.frame[ROW][0]
        after_gap = pl.col(ROW).is_in(self._after_gap) & (not self._is_narrow)
        heads = lone if heads_the_body else lone.filter(in_values | after_gap)
        if heads.is_empty():
            return None
        is_head = pl.col(ROW).is_in(heads[ROW].implode())
        section = pl.when(is_head).then(label.str.replace_all(r"\s+", " ")).forward_fill()
        sections = self.frame.select(section.filter(~is_head)).to_series()
        self.frame = self.frame.filter(~is_head)
        labels = heads.select(label).to_series().unique(maintain_order=True)
        if sections.n_unique() < 2:
            self._seen.add(note("label-within-table", labels=listed(labels)))
            return None
        if 0 < labels.str.contains("(?i)%|prozent|anteil|veränderung|je ").sum() < len(labels):
            self._seen.add(warning("sections-differ-in-unit", labels=listed(labels, 4)))
        return sections

    def drop_budget_frame(self) -> None:
        if self.frame.height > 2 and is_export_frame(*(self.frame.select(self.columns).row(at) for at in (0, -1))):
            self.frame = self.frame[1:-1]
            self._seen.add(detail("budget-frame-dropped"))


def _fill_parents(cells: pl.DataFrame, seen: Observations) -> pl.DataFrame:
    """Leading columns that name a group only on its first row, as merged cells do."""
    parents: list[pl.Series] = []
    for column in cells:
        if column.count() > 0.6 * len(column):
            break
        parents.append(column)
    if not 0 < len(parents) < cells.width or cells.height < 4:
        return cells
    for outer, inner in zip(parents, [*parents[1:], cells[:, len(parents)]], strict=True):
        labels = outer.drop_nulls()
        amounts = labels.str.contains(_VALUE) & ~labels.str.contains(r"^(?:0[0-9]+|[0-9]{1,2}|(?:19|20)[0-9]{2})$")
        starts_without_child = outer.is_not_null() & inner.is_null() & ~outer.str.contains(vocabulary.MAYBE_TOTAL_LABEL)
        is_tick = labels.is_in(sorted(vocabulary.PLACEHOLDERS)).any() or (len(labels) > 1 and labels.n_unique() == 1)
        if outer[0] is None or amounts.any() or is_tick or starts_without_child.sum() > 1:
            return cells
    outermost = parents[0].drop_nulls()
    # A name that comes twice in a row is a value of its rows, not the name of a group.
    if (outermost == outermost.shift()).any():
        return cells
    names = [column.name for column in parents]
    seen.add(detail("filled-downwards", *names))
    return cells.with_columns(pl.col(names).forward_fill())


def _named(body: pl.DataFrame, columns: list[str], names: list[str]) -> pl.DataFrame:
    empty = [body[column].null_count() == body.height > 0 for column in columns]
    for at in range(len(columns) - 1):
        # A merged header cell can start one column left of its values.
        if empty[at] and names[at] and not names[at + 1] and not empty[at + 1]:
            names[at], names[at + 1] = "", names[at]
    kept = [at for at in range(len(columns)) if names[at] or not empty[at]]
    final = distinct_names(names[at] for at in kept)
    return body.select(pl.col(columns[at]).alias(name) for at, name in zip(kept, final, strict=True))


def cut_table(grid: pl.DataFrame) -> Block:
    """The first table of a `numbered` grid."""
    columns = [column.name for column in grid.drop(ROW) if column.count()]
    if not columns:
        raise Unreadable("table-empty")
    seen = Observations()
    later = grid[_TOP_ROWS:]
    finder = HeaderFinder(
        _rows(grid.head(_TOP_ROWS), columns), _rows(later.gather_every(1 + later.height // 30), columns)
    )
    above, header, first_row = finder.find()
    _note(seen, "above", above)
    seen.captions = _texts(above)
    body = _Body(grid.filter(pl.col(ROW) >= first_row), columns, finder, seen)
    body.drop_repeated_headers(header)
    rest = body.split_off_next_table()
    body.take_footnotes()
    body.drop_budget_frame()
    sections = body.take_sections()
    if not header:
        seen.add(warning("no-header"))
    elif len(header) > 1:
        seen.add(detail("header-rows-joined", first=header[0].number, last=header[-1].number))
    names = column_names([row.cells for row in header]) if header else [""] * len(columns)
    cells = _fill_parents(_named(body.frame, columns, names), seen)
    if sections is not None:
        (name,) = distinct_names(["section"], cells.columns)
        cells = cells.with_columns(sections.alias(name))
        seen.add(detail("sections-became-column", name))
    return Block(cells, seen, rest)
