"""A table as an XLSX file, with a sheet that says where it is from."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

from app.core.messages import Text, say
from app.core.remarks import Remark, Weight
from app.tables.sheet_rows import rows_xml
from app.wording import Voice, word

_DATA_SHEET = "xl/worksheets/sheet1.xml"


@dataclass(frozen=True)
class About:
    """What must travel with a file, since its reader may never see the reply that offered it."""

    facts: Sequence[tuple[Text, str]] = ()
    remarks: Sequence[Remark] = ()

    def rows(self) -> list[tuple[str, str]]:
        headings = {Weight.WARNING: say("heading-warning"), Weight.NOTE: say("heading-note")}
        said = [(headings[remark.weight], remark) for remark in self.remarks if remark.affects_numbers]
        lines: list[tuple[Text, Text | Remark]] = [*self.facts, *said]
        return [(word(heading, Voice.GERMAN), word(text, Voice.GERMAN)) for heading, text in lines if text]


def _without_rows(frame: pl.DataFrame, about: About) -> io.BytesIO:
    import xlsxwriter

    buffer = io.BytesIO()
    text_stays_text = {"strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(buffer, {"in_memory": True} | text_stays_text) as book:
        sheet = book.add_worksheet("Daten")
        # Even with formulas off, `write` takes "{=…}" for an array formula.
        sheet.add_write_handler(str, lambda own, *arguments: own.write_string(*arguments))
        patterns = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}
        for at, (name, dtype) in enumerate(frame.schema.items()):
            pattern = patterns.get(dtype.base_type())
            sheet.set_column(
                at,
                at,
                min(40, max(19 if pattern else 12, len(name) + 2)),
                pattern and book.add_format({"num_format": pattern}),
            )
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        if rows := about.rows():
            source = book.add_worksheet("Hinweise zur Quelle")
            source.set_column(0, 0, 16, book.add_format({"bold": True, "valign": "top"}))
            source.set_column(1, 1, 110, book.add_format({"text_wrap": True, "valign": "top"}))
            for number, (heading, text) in enumerate(rows):
                source.write_string(number, 0, heading)
                source.write_string(number, 1, text)
    return buffer


def _filled(sheet: str, frame: pl.DataFrame) -> Iterator[bytes]:
    columns = re.findall(r'<col min="(\d+)" max="(\d+)"[^>]* style="(\d+)"', sheet)
    styles = {at: style for first, last, style in columns for at in range(int(first) - 1, int(last))}
    sheet = re.sub(
        r'(<dimension ref="A1)(?::([A-Z]+)1)?', lambda found: f"{found[1]}:{found[2] or 'A'}{frame.height + 1}", sheet
    )
    head, end, tail = sheet.partition("</sheetData>")
    yield head.encode()
    yield from rows_xml(frame, styles)
    yield (end + tail).encode()


def workbook_bytes(frame: pl.DataFrame, about: About) -> bytes:
    # Excel's calendar starts in 1900, and has that year wrong.
    early = [c.name for c in frame if c.dtype in (pl.Date, pl.Datetime) and (c.dt.year() <= 1900).any()]
    frame, buffer = frame.cast(dict.fromkeys(early, pl.String)), io.BytesIO()
    with ZipFile(_without_rows(frame, about)) as bare, ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=2) as book:
        for name in bare.namelist():
            with book.open(name, "w") as part:
                part.writelines(_filled(bare.read(name).decode(), frame) if name == _DATA_SHEET else [bare.read(name)])
    return buffer.getvalue()
