"""Rows as a Markdown table that keeps within a budget, and says what it left out."""

from dataclasses import dataclass

from app.core.messages import listed
from app.mcpkit.markdown import table_line
from app.tables.views import Rows
from app.wording import word

_CELL_CHARS = (2_000, 200, 60)
_FEWEST_ROWS = 10


@dataclass(frozen=True)
class Grid:
    text: str
    rows: int
    columns: list[str]
    notes: list[str]


def _render(rows: Rows, width: int, longest: int | None, budget: int) -> tuple[str, int]:
    lines = [table_line(list(rows.columns)[:width], 300), "|" + "---|" * width]
    budget -= sum(map(len, lines)) + 2
    for row in rows.rows:
        line = table_line(row[:width], longest)
        if (budget := budget - len(line) - 1) < 0:
            break
        lines.append(line)
    return "\n".join(lines), len(lines) - 2 if budget >= 0 or len(lines) > 2 else -1


def whole_grid(rows: Rows, budget: int) -> Grid | None:
    """Every cell uncut, or None."""
    text, count = _render(rows, len(rows.columns), None, budget)
    return Grid(text, count, list(rows.columns), []) if count == len(rows.rows) else None


def fitted_grid(rows: Rows, budget: int, most_columns: int | None = None) -> Grid:
    """Long cells are shortened first, then rows are dropped down to ten, then columns."""
    names = list(rows.columns)
    width, needed = min(len(names), most_columns or len(names)), min(_FEWEST_ROWS, len(rows.rows))
    for longest in _CELL_CHARS:
        text, count = _render(rows, width, longest, budget)
        if count >= (len(rows.rows) if longest == _CELL_CHARS[0] else needed):
            break
    while count < needed and width > 1:
        width = min(width - 1, width * 9 // 10)
        text, count = _render(rows, width, longest, budget)
    count, notes = max(count, 0), []
    if width < len(names):
        notes.append(
            f"{len(names) - width:,} of {len(names):,} columns are not shown: {word(listed(names[width:], 25))}."
        )
    if any(isinstance(cell, str) and len(cell) > longest for row in rows.rows[:count] for cell in row[:width]):
        notes.append(f"Text over {longest:,} characters is shortened, and ends in …")
    return Grid(text, count, names[:width], notes)
