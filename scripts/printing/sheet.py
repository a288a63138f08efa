"""A sheet with merges and indents, and the files that it can be saved as."""

import csv
import html
import io
from dataclasses import dataclass

import xlsxwriter


@dataclass(frozen=True)
class Cell:
    value: str | float | None
    across: int = 1
    down: int = 1
    indent: int = 0


Line = list[Cell | str | float | None]
"""A merged cell is followed by None for each place that it covers."""


def _cells(line: Line) -> list[Cell]:
    return [cell if isinstance(cell, Cell) else Cell(cell) for cell in line]


def _typed(cell: Cell, space: str = " ") -> str:
    if cell.value is None:
        return ""
    return space * 2 * cell.indent + cell.value if isinstance(cell.value, str) else str(cell.value).replace(".", ",")


def as_xlsx(lines: list[Line]) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet("T1")
        indents = [book.add_format({"indent": steps}) for steps in range(5)]
        for row, line in enumerate(lines):
            for column, cell in enumerate(_cells(line)):
                if cell.across * cell.down > 1:
                    sheet.merge_range(row, column, row + cell.down - 1, column + cell.across - 1, None)
                if cell.value is not None:
                    sheet.write(row, column, cell.value, indents[cell.indent])
    return buffer.getvalue()


def as_csv(lines: list[Line]) -> bytes:
    """As German Excel saves it, without the merges. Indents are typed."""
    text, width = io.StringIO(), max(map(len, lines))
    rows = ([*map(_typed, _cells(line)), *[""] * (width - len(line))] for line in lines)
    csv.writer(text, delimiter=";").writerows(rows)
    return text.getvalue().encode()


def as_html(lines: list[Line]) -> bytes:
    covered: set[tuple[int, int]] = set()
    rows = []
    for row, line in enumerate(lines):
        tags = []
        for column, cell in enumerate(_cells(line)):
            if (row, column) not in covered:
                text = html.escape(_typed(cell, "\u00a0"))
                tags.append(f'<td colspan="{cell.across}" rowspan="{cell.down}">{text}</td>')
            covered |= {(row + down, column + across) for down in range(cell.down) for across in range(cell.across)}
        rows.append(f"<tr>{''.join(tags)}</tr>")
    return f"<html><body><table>{''.join(rows)}</table></body></html>".encode()
