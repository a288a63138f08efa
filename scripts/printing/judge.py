"""Holds the reading of a printed table against the table that was printed."""

import polars as pl

from app.core.remarks import Weight
from app.core.table import IS_TOTAL
from app.readers.parsed import ReadOptions
from app.readers.read import read_table
from scripts.printing.styles import Printed


def _misreading(printed: Printed, frame: pl.DataFrame) -> str:
    plain = frame.filter(~pl.col(IS_TOTAL)) if IS_TOTAL in frame else frame
    if plain.height != len(printed.facts):
        return f"{plain.height} plain rows for {len(printed.facts)} facts"
    for at, (upper, lower) in enumerate(printed.columns):
        is_last = at == len(printed.columns) - 1
        numbers = [None if is_last and fact is printed.hidden else fact.numbers[at] for fact in printed.facts]
        if not any(f"{upper} {lower}".strip() in column.name and column.to_list() == numbers for column in plain):
            return f"no column has {upper} {lower}: {plain.columns}"
    for fact, row in zip(printed.facts, plain.rows(), strict=True):
        if not (fact.item in str(row) and fact.group in str(row)):
            return f"{fact.group}, {fact.item} became {row}"
    return ""


def faults_in_reading(printed: Printed) -> tuple[str, list[str]]:
    """What was misread, if anything, and the codes of the warnings."""
    parsed = read_table(printed.file, None, ReadOptions())
    warnings = [remark.code for remark in parsed.seen.remarks if remark.weight is Weight.WARNING]
    return _misreading(printed, parsed.frame), warnings
