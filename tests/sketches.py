"""Sheets drawn as text: "|" parts cells, "<" and "^" merge with the cell to the left or above, and ">" indents."""

import re

from app.core.remarks import Weight
from app.readers.assembly import read_grid
from app.readers.grid import SPACES_PER_INDENT, Merge, Styles, grid_of_rows
from app.readers.meaning.describe import describe
from app.readers.parsed import ReadOptions
from app.readers.types.numbers import Notation
from tests.harness import Read


def _merge(rows, row, column):
    across = len(re.match("<*", "".join(cell[:1] or " " for cell in rows[row][column + 1 :]))[0])
    down = len(
        re.match(r"\^*", "".join("".join(below[column : column + 1])[:1] or " " for below in rows[row + 1 :]))[0]
    )
    return Merge(row + 1, column, row + 1 + down, column + across) if across or down else None


def sketch(text, table=None):
    rows = [line.strip().split("|") for line in text.strip().splitlines()]
    filled = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell not in ("", "<", "^")]
    styles = Styles([merge for r, c in filled if (merge := _merge(rows, r, c))])
    styles.indents = {(r + 1, c): SPACES_PER_INDENT * rows[r][c].count(">") for r, c in filled if ">" in rows[r][c]}
    cells = [[None if cell in ("<", "^") else cell.lstrip(">") for cell in row] for row in rows]
    parsed = read_grid(grid_of_rows(cells, styles), table, Notation(",", is_sheet=True), ReadOptions())
    return Read(parsed.frame, describe(parsed))


def assert_marked(text):
    """The rows that end in " *" must be totals, and no others. Gives the codes of the warnings."""
    table = sketch(text.replace(" *", ""))
    expected = [line.endswith(" *") for line in text.splitlines()[2:] if re.search(r"\|[0-9•][0-9.]*( \*)?$", line)]
    assert (table.frame["is_total"].to_list() if "is_total" in table.frame else [False] * len(table.frame)) == expected
    return {remark.code for remark in table.info.remarks if remark.weight is Weight.WARNING}
