"""Reads each table of a grid, step by step, the same way for text files and sheets."""

import re
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from app.core.failures import Unreadable
from app.core.messages import listed
from app.core.remarks import detail, note, warning
from app.core.spelling import squash
from app.core.table import SECTION
from app.readers import vocabulary
from app.readers.grid import INDENTED_COLUMNS, Grid
from app.readers.layout import groups, parents
from app.readers.layout.body import check_line_widths, check_rows_above, lines_of, note_lines, rows_of_table
from app.readers.layout.boundaries import MOST_TABLES, Piece, split_into_tables
from app.readers.layout.cell_formats import with_cell_formats
from app.readers.layout.columns import name_columns
from app.readers.layout.dittos import with_dittos_resolved
from app.readers.layout.headings import count_label_columns, read_headings
from app.readers.layout.names import without_column_numbers
from app.readers.layout.region import Indices, Kind, Region, whole
from app.readers.layout.signs import with_signs_joined
from app.readers.layout.split_labels import with_ranges_joined, with_steps_joined
from app.readers.layout.stub import COLUMN_INDENT, Stub, without_echoes
from app.readers.layout.value_labels import is_unit
from app.readers.parsed import Observations, distinct_names

_MOST_HELPER_ROWS = 40
_NOTE_AT_END = rf"{vocabulary.NOTE_MARK}$"


@dataclass
class Outline:
    """What the layout shows of how a table's rows hang together."""

    labels: list[str] = field(default_factory=list)
    """The columns that name the rows."""
    sections: list[str] = field(default_factory=list)
    """The columns that headings became, the innermost first."""
    parents: list[str] = field(default_factory=list)
    """The columns that name groups of rows, and were filled downwards."""
    indents: Indices | None = None
    lead_ins: dict[int, str] = field(default_factory=dict)
    """For a row, the line such as "darunter:" that it stands under."""


@dataclass
class Block:
    cells: pl.DataFrame
    outline: Outline
    seen: Observations
    first_row: int


def _indents(region: Region, data: Indices, columns: list[int]) -> Indices:
    indents = np.zeros(len(data), dtype=np.intp)
    if region.grid.indents and len(data):
        for at in columns[:INDENTED_COLUMNS]:
            indents += [region.indent(int(index), at) for index in data]
    return indents


def _differ_in_unit(sections: pl.Series) -> bool:
    units = {label.lower() for label in sections if label and is_unit(label)}
    return len(units) > 1 or 0 < sections.str.contains(vocabulary.DERIVED_LABEL).sum() < len(sections)


class _Table:
    def __init__(self, piece: Piece) -> None:
        self._region, self._header = region, header = piece.region, piece.header
        self.seen = Observations(captions=lines_of(region.rows(0, header.start)))
        note_lines(self.seen, "above", region.rows(0, header.start))
        check_rows_above(region, header, self.seen)
        body = rows_of_table(region, header, piece.repeated_rows, self.seen)
        self._label_count = count_label_columns(region, header, body)
        if header.value_columns:
            self._region = region = without_echoes(region, body, self._label_count)
        self._stub = Stub(region, body, self._label_count)
        self._headings, self._data, self._depths = read_headings(region, header, body, self._label_count, self._stub)
        check_line_widths(region, header, self._data, self.seen)
        self.outline = Outline()
        self.cells = with_signs_joined(self._named_cells(), self.seen)

    def _named_cells(self) -> pl.DataFrame:
        region, header, data = self._region, self._header, self._data
        cells = region.cells(data)
        if len(data):
            merged = parents.filled_from_merges(
                region, data, cells, self._label_count if header.value_columns else region.width
            )
            filled = [at for at in range(cells.width) if merged[:, at].count() > cells[:, at].count()]
            cells = merged
        else:
            filled = []
        rows = [] if header.is_missing else without_column_numbers(region.rows(header.start, header.end))
        if not rows:
            self.seen.add(warning("no-header"))
        elif len(rows) > 1:
            self.seen.add(detail("header-rows-joined", first=rows[0].number, last=rows[-1].number))
        self._names = name_columns(rows, cells, self._label_count, header.value_columns, self.seen)
        self.outline.parents = [self._names[at] for at in filled]
        named = cells.select(pl.nth(at).alias(name) for at, name in self._names.items())
        positions = {name: region.positions[at] for at, name in self._names.items()}
        has_words = (region.kinds[data] == Kind.WORD).any(axis=0)
        named = with_dittos_resolved(named, [name for at, name in self._names.items() if has_words[at]], self.seen)
        return with_cell_formats(named, region.grid, positions, region.numbers[data], self.seen)

    def join_split_labels(self) -> None:
        """One column for a label that is spread over several, and how far each row's label is indented."""
        region, data, names = self._region, self._data, self._names
        columns = [at for at in names if at < self._label_count and names[at] in self.cells]
        self.outline.indents = _indents(region, data, columns)
        if self._header.value_columns:
            self.cells = with_ranges_joined(self.cells, [names[at] for at in columns], self.seen)
            worded = [names[at] for at in columns if (region.kinds[data, at] == Kind.WORD).any()]
            self.cells, steps = with_steps_joined(self.cells, [n for n in worded if n in self.cells], self.seen)
            self.outline.indents += COLUMN_INDENT * steps
        self.outline.labels = [names[at] for at in columns if names[at] in self.cells]
        self.outline.parents = [name for name in self.outline.parents if name in self.cells]

    def _worded_labels(self) -> list[str]:
        """Without the column that only tells a name's lines apart."""
        figures, labels = self._header.value_columns, self.outline.labels
        return [
            name for at, name in self._names.items() if name in labels and at not in figures and at < self._stub.width
        ]

    def join_wrapped_labels(self) -> None:
        lead_ins = groups.lead_ins(self._region, self._headings, self._data, self._depths, self._label_count)
        labels, indents = self.outline.labels, self.outline.indents
        self.outline.lead_ins = lead_ins.openers
        if not labels or indents is None:
            return
        if places := sorted({*lead_ins.prefixes, *lead_ins.suffixes}):
            label = self.cells[(self._worded_labels() or labels)[-1]].clone()
            places = [place for place in places if label[place] or not self._stub.has_lines]
            texts = pl.Series([lead_ins.around(place, label[place]) for place in places], dtype=pl.String)
            self.cells = self.cells.with_columns(label.scatter(places, texts))
        for (place, at), code in lead_ins.codes.items():
            self.cells[place, self._names[at] if self._names.get(at) in labels else labels[0]] = code
        for place, depth in lead_ins.depths.items():
            indents[place] -= max(0, self._depths[place] - depth)

    def drop_leaders(self) -> None:
        if self._header.value_columns and (worded := self._worded_labels()):
            self.cells = self.cells.with_columns(pl.col(worded[-1]).str.replace(vocabulary.LEADER, "$1"))

    def join_names_over_lines(self) -> None:
        labels = self.outline.labels
        names = [name for name in labels[:-1] if self.cells[name].has_nulls()]
        if self._stub.has_lines and names and not self.outline.parents and self.cells[0, labels[-1]]:
            self.cells = parents.with_names_on_first_lines(self.cells, names, self.cells[labels[-1]])

    def fill_parents(self) -> None:
        if not self.outline.parents:
            cells = self.cells
            names = [name for name in self.outline.labels if self._stub.has_lines and cells[name].has_nulls()]
            if (sparse := parents.named_once(cells)) and len(sparse) >= len(names):
                self.cells, self.outline.parents = parents.filled_downwards(cells, sparse), sparse
            elif names:
                self.cells, self.outline.parents = parents.filled_over_lines(cells, names, sparse), names
            elif self._header.value_columns and parents.has_gaps_like_groups(cells, self.outline.labels):
                name = cells.columns[0]
                if parents.shows_its_groups(cells):
                    self.cells, self.outline.parents = parents.filled_but_for_totals(cells), [name]
                else:
                    self.seen.add(warning("gaps-may-be-groups", name, count=cells[name].null_count()))
        if self.outline.parents:
            self.seen.add(detail("filled-downwards", *self.outline.parents))

    def _sections(self) -> list[pl.Series]:
        """The innermost first."""
        found = groups.sections(self._region, self._headings, self._data, self._depths, self._label_count)
        if self.cells.height and self.outline.labels:
            labels = self.cells[self.outline.labels[0]]
            if len(found) == 1 and not self._header.is_missing:
                found = [
                    groups.corner_as_first_section(
                        found[0], labels, self._region.row(self._header.end - 1).cells[0] or ""
                    )
                ]
            if (years := groups.years_before_months(labels)) is not None:
                found.insert(0, years)
                if not labels.str.contains(rf"^{vocabulary.YEAR}\W*$").any():
                    # The months are indented only to line up with the one that has the year before it.
                    self.outline.indents = None
        return found

    def add_sections(self) -> None:
        found = self._sections()
        for sole in (column[0] for column in found if column.n_unique() == 1 and column[0]):
            self.seen.add(note("label-within-table", labels=listed([sole])))
            if is_unit(sole) and sole.lower() != "anzahl":
                self.seen.captions.append(f"in {sole.removeprefix('in ')}")
        found = [column for column in found if column.n_unique() > 1]
        names = distinct_names([SECTION] * len(found), self.cells.columns)
        self.cells = self.cells.with_columns(column.alias(name) for column, name in zip(found, names, strict=True))
        self.outline.sections = names
        if names:
            self.seen.add(detail("sections-became-column", *names))
        for name, column in zip(names, found, strict=True):
            if _differ_in_unit(labels := column.unique(maintain_order=True)):
                self.seen.add(warning("sections-differ-in-unit", labels=listed(labels.drop_nulls(), 4), by=name))


def _read(piece: Piece) -> Block:
    table = _Table(piece)
    table.join_split_labels()
    table.join_wrapped_labels()
    table.drop_leaders()
    table.join_names_over_lines()
    table.fill_parents()
    table.add_sections()
    return Block(table.cells, table.outline, table.seen, int(piece.region.numbers[0]))


def _is_table(piece: Piece) -> bool:
    """Otherwise it is a few helper cells or lines of text."""
    region, header = piece.region, piece.header
    has_rows = region.width > 1 and not header.is_missing and (region.fill[header.end :] > 1).any()
    return bool(has_rows or region.height > _MOST_HELPER_ROWS)


def _table_numbers(block: Block) -> set[str]:
    found = (re.search(vocabulary.NUMBERED_TITLE, line) for line in block.seen.captions)
    return {squash(number[0]) for number in found if number}


def _ends_in_a_total(block: Block) -> bool:
    labels = block.cells.tail(1).select(block.outline.labels).rows()
    return any(re.search(vocabulary.MAYBE_TOTAL_LABEL, label or "") for row in labels for label in row)


def _goes_on(block: Block, following: Block) -> bool:
    """The same columns, and nothing that makes it a table of its own."""
    names, others = (
        [squash(re.sub(_NOTE_AT_END, "", name)) for name in own.cells.columns] for own in (block, following)
    )
    if names[1:] != others[1:]:
        return False
    if following.cells[:, 0].is_in(block.cells[:, 0].implode()).all():
        # "Frauen" in the corner where "Männer" stood.
        return not following.seen.captions
    has_own_number = bool(_table_numbers(following) - _table_numbers(block))
    closes_both = _ends_in_a_total(following) and not _ends_in_a_total(block)
    is_continued = any(re.search(vocabulary.CONTINUED_TITLE, line) for line in following.seen.captions)
    return is_continued or (names[0] == others[0] and (closes_both or not has_own_number))


def cut_tables(grid: Grid) -> list[Block]:
    region = whole(grid)
    if region is None:
        raise Unreadable("table-empty")
    pieces, has_more = split_into_tables(region)
    largest = max(pieces, key=lambda piece: piece.region.fill.sum())
    blocks: list[Block] = []
    apart = []
    for piece in pieces:
        if piece is largest or _is_table(piece):
            blocks.append(_read(piece))
        else:
            apart += piece.region.rows(0, piece.region.height)
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        note_lines(block.seen, "apart", apart)
        if following and _goes_on(block, following):
            block.seen.add(warning("table-goes-on", row=following.first_row))
            following.seen.add(warning("table-began-earlier", row=block.first_row))
        elif following:
            block.seen.add(note("another-table-below", row=following.first_row))
        if has_more:
            block.seen.add(warning("tables-left-unread", most=MOST_TABLES))
    return blocks
