"""Feeds random grids to the layout and value parsers for a while. Anything but a table or a worded failure is a bug."""

import csv
import io
import json
import random
import time
import traceback

import click

from app.core.failures import Failure
from app.demo.samples import workbook_file
from app.readers.meaning.describe import describe
from app.readers.parsed import ReadOptions
from app.readers.read import read_table
from app.tables.export import file_bytes
from app.wording import word
from scripts.printing.sheet import as_csv
from scripts.printing.styles import Printed

_PRINT_CELLS = [
    "",
    "",
    "•",
    "–",
    "0",
    "2021",
    "Januar",
    "darunter",
    "davon",
    "Insgesamt",
    "w",
    "i",
    "5 - 9",
    "und",
    "%",
    "  Teil,",
]

_HEADERS = [
    "Bezirk",
    "PLZ",
    "RAUMID",
    "LOR",
    "Datum",
    "Jahr",
    "lon",
    "lat",
    "x",
    "Wert",
    "id",
    "Kapitel",
    "Unterkonto",
    "is_total",
    "section",
    "values",
    "block",
    "*",
    "^a$",
    "2024",
    "E_E",
    "",
]
_FAMILIES = [
    ["1", "20", "-3", "0", "007", "2024", "99999999999999999999", "1e400", "1.5e-3", "45292", "20240231"],
    ["1,5", "1.234", "1,234", "1.234,5", "1,234.5", ".5", "5-", "1 234", "3 €", "4 %", "(2)", "<15", "٣"],
    [
        "01.02.2024",
        "23.02.12",
        "2024-02-30",
        "1/2/24",
        "1. Mai 2024",
        "0000-00-00",
        "2024-03-31T02:30+01:00",
        "9999-12-31 24:00",
    ],
    ["8:05", "24:00", "1899-12-31 08:00:00", "12:61", "true", "falsch"],
    ["Mitte", "Spandau", "Berlin", "Summe", "davon Kinder", "Quelle:", "1) Text", "###", "a\nb", '"', "=1", "\0"],
    ["010000", "011001", "1100101", "12601236", "01", "9999"],
    ["13.4", "52.5", "390000", "5820000", "0", "13190714"],
    ["", "-", "x", "•", "NULL", " "],
]


def _rows(chance: random.Random) -> list[list[str]]:
    columns = [
        chance.sample(family, chance.randint(1, 4)) for family in chance.choices(_FAMILIES, k=chance.randint(1, 6))
    ]

    def cell(choices: list[str]) -> str:
        text = chance.choice(chance.choice(_FAMILIES) if chance.random() < 0.08 else choices)
        at = chance.randint(0, len(text))
        return text[:at] + chance.choice("0.,-:/ e") + text[at:] if chance.random() < 0.03 else text

    rows = [[cell(column) for column in columns] for _ in range(chance.randint(0, 12))]
    for _ in range(chance.randint(0, 4)):
        odd = chance.choices(_HEADERS, k=chance.choice((0, 1, 2, len(columns))))
        rows.insert(chance.randint(0, len(rows)), odd)
    return [chance.choices(_HEADERS, k=len(columns)), *rows]


def _damaged_print(chance: random.Random) -> list[list[str]]:
    """A table in a print style, with cells changed and rows dropped, doubled or moved."""
    rows = list(
        csv.reader(as_csv(Printed(chance.randrange(10**6)).lines).decode("utf-8-sig").splitlines(True), delimiter=";")
    )
    for _ in range(chance.randint(1, 12)):
        row = rows[at := chance.randrange(len(rows))]
        if row and chance.random() < 0.7:
            row[chance.randrange(len(row))] = chance.choice(_PRINT_CELLS)
        else:
            rows.insert(chance.randrange(len(rows)), rows.pop(at) if chance.random() < 0.5 else list(row))
    return rows[: chance.randint(len(rows) // 2, len(rows))]


def _file(rows: list[list[str]], chance: random.Random) -> bytes:
    if chance.random() < 0.1:
        return workbook_file({"a": rows})
    if rows[0] and chance.random() < 0.2:
        return json.dumps([dict(zip(rows[0], row, strict=False)) for row in rows[1:]]).encode()
    text = io.StringIO()
    csv.writer(text, delimiter=chance.choice(";,\t")).writerows(rows)
    return text.getvalue().encode()


@click.command(help=__doc__)
@click.option("--seconds", default=60.0, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(seconds: float, seed: int) -> None:
    chance, end, runs, seen = random.Random(seed), time.monotonic() + seconds, 0, set()
    while time.monotonic() < end:
        rows, runs = chance.choice((_rows, _damaged_print))(chance), runs + 1
        try:
            parsed = read_table(_file(rows, chance), None, ReadOptions())
            frame = parsed.frame
            for remark in describe(parsed).remarks:
                word(remark)
            file_bytes(frame, chance.choice(("csv", "json")))
            frame.rows()
        except Failure:
            continue
        except Exception as error:
            place = [
                frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" not in frame.filename
            ][-1]
            if (place.filename, place.lineno) not in seen:
                seen.add((place.filename, place.lineno))
                print(f"{place.name}, line {place.lineno}: {error!r:.150}\n  {rows}")
    print(f"{runs:,} files, {len(seen)} faults")
    raise SystemExit(bool(seen))


if __name__ == "__main__":
    main()
