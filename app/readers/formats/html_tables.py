"""HTML that is nothing but tables, which many programs export under the name of a workbook."""

from functools import partial

from lxml import etree

from app.core.messages import say
from app.readers.assembly import read_grid
from app.readers.choice import choose
from app.readers.formats.markup import Element
from app.readers.formats.sniff import decoded
from app.readers.grid import Merge, Styles, grid_of_rows
from app.readers.parsed import Parsed, Part, ReadOptions
from app.readers.types.numbers import Notation


def _span(cell: Element, attribute: str) -> int:
    given = cell.get(attribute, "").strip()
    return max(1, int(given)) if given.isdecimal() else 1


def _text(cell: Element) -> str:
    """Hard spaces stay, since they indent."""
    words = "".join(map(str, cell.itertext())).replace("\n", " ").replace("\t", " ").replace("\r", " ").split(" ")
    return " ".join(filter(None, words))


def _read(table: Element, lines: list[Element], options: ReadOptions, block: str | None) -> Parsed:
    rows: list[list[str | None]] = [[_text(caption)] for caption in table.findall("caption")]
    merges: list[Merge] = []
    covered_until: dict[int, int] = {}
    for number, line in enumerate(lines, len(rows) + 1):
        row: list[str | None] = []
        for cell in line.iterchildren("td", "th"):
            while covered_until.get(len(row), 0) >= number:
                row.append(None)
            merge = Merge(number, len(row), number + _span(cell, "rowspan") - 1, len(row) + _span(cell, "colspan") - 1)
            options.check_size(len(lines), merge.right + 1)
            row += [_text(cell), *[None] * (merge.right - merge.left)]
            if (merge.top, merge.left) != (merge.bottom, merge.right):
                merges.append(merge)
                covered_until |= dict.fromkeys(range(merge.left, merge.right + 1), merge.bottom)
        rows.append(row)
    return read_grid(grid_of_rows(rows, Styles(merges)), block, Notation(","), options)


def read_html(data: bytes, table: str | None, options: ReadOptions) -> Parsed:
    parser = etree.HTMLParser(no_network=True, remove_comments=True, encoding="utf-8")
    document = etree.fromstring(decoded(data).encode(), parser)
    for line_break in document.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    innermost = [found for found in document.iter("table") if found.find(".//table") is None]
    parts = []
    for number, found in enumerate(innermost, 1):
        lines = list(found.iter("tr"))
        size = say("size-of-grid", rows=len(lines), width=max(map(len, lines), default=0))
        name = f"table {number}" if len(innermost) > 1 else ""
        parts.append(Part(name, size, sum(map(len, lines)), partial(_read, found, lines, options)))
    return choose(parts, table).as_format("HTML")
