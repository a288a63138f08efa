"""Numbers written as text. What a dot or a comma means is decided over the whole column."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

import polars as pl

from app.core.remarks import Remark, note, warning
from app.readers.vocabulary import UNIT

Mark = Literal[".", ","]

_EXPONENT = r"(?:[eE][-+]?[0-9]{1,3})?"
# A bare "39E01" is a code; an exponent needs a sign or a decimal mark.
_WHOLE = r"^-?[0-9]+(?:[eE][-+][0-9]{1,3})?$"
_FORMS: dict[Mark, str] = {
    ".": rf"^-?(?:[0-9]*\.[0-9]+{_EXPONENT}|[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+(?:\.[0-9]+)?)$",
    ",": rf"^-?(?:[0-9]*,[0-9]+{_EXPONENT}|[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}})+(?:,[0-9]+)?)$",
}
_SPACED = r"^-?[0-9]{1,3}(?:[\s'’][0-9]{3})+(?:[.,][0-9]+)?$"
_UNIT = rf"^[€$]\s?|\s?{UNIT}$"
# Beyond this many digits a float, and so any JSON reader, loses some.
EXACT_DIGITS = 15
DOT_OR_THOUSANDS = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"


@dataclass(frozen=True)
class Numbers:
    values: pl.Series
    """Null where the text is no number."""
    unit: str = ""
    remarks: tuple[Remark, ...] = ()
    """They name no column yet."""


def decimal_mark_of(cells: pl.DataFrame) -> Mark | None:
    """The decimal mark that a table's unambiguous cells agree on."""
    texts = pl.col(pl.String)
    seen = [
        mark
        for mark, other in permutations(_FORMS)
        if any(cells.select((texts.str.contains(_FORMS[mark]) & ~texts.str.contains(_FORMS[other])).any()).row(0))
    ]
    return seen[0] if len(seen) == 1 else None


def _tidied(texts: pl.Series) -> tuple[pl.Series, str]:
    """Without a unit that all share, and with signs and digit groups in their plain form."""
    units = texts.filter(texts.str.contains(rf"^[€$]?\s?[-+−–]?[0-9][0-9.,\s]*(?:{UNIT})?$"))
    units = units.str.extract(f"({_UNIT})").str.strip_chars().drop_nulls()
    unit = units[0] if units.n_unique() == 1 else ""
    # "12m" among bare numbers is more likely a house number than a length.
    if unit and unit not in "€$%" and 2 * len(units) < len(texts):
        unit = ""
    cell = pl.first().str.replace(_UNIT, "") if unit else pl.first()
    cell = cell.str.replace(r"^[−–]\s?|^-\s", "-").str.strip_prefix("+").str.replace(r"^([0-9.,]+)-$", "-$1")
    cell = cell.str.replace(r",-$", "")
    tidy = (
        texts.to_frame()
        .select(cell)
        .select(
            pl.when(pl.first().str.contains(_SPACED))
            .then(pl.first().str.replace_all(r"[\s'’]", ""))
            .otherwise(pl.first())
        )
    )
    return tidy.to_series(), unit


def _with_mark(texts: pl.Series, mark: Mark) -> pl.Series:
    plain = texts.str.replace_all("," if mark == "." else ".", "", literal=True).str.replace(",", ".", literal=True)
    return plain.cast(pl.Float64, strict=False)


def _settle(
    texts: pl.Series, example: str, assumed_mark: Mark, table_mark: Callable[[], Mark | None]
) -> tuple[Mark, bool]:
    """The decimal mark of a column whose cells all read both ways, and whether something bears it out."""
    seen: Mark = "." if "." in example else ","
    other: Mark = "," if seen == "." else "."
    whole = texts.filter(texts.str.contains(_WHOLE)).str.strip_prefix("-").str.len_bytes()
    if (whole > 3).any():
        return seen, True
    if mark := table_mark():
        return mark, True
    # Whoever writes "556.570" beside "874" is not padding to three decimals.
    if len(whole) and texts.str.contains(r"[.,][0-9][0-9]0$").any():
        return other, True
    return assumed_mark, False


def read_numbers(texts: pl.Series, assumed_mark: Mark, table_mark: Callable[[], Mark | None]) -> Numbers:
    """Read distinct texts. `assumed_mark` holds when neither the column nor its table shows a decimal mark."""
    texts, unit = _tidied(texts) if texts.str.contains(r"[^0-9.,-]|.-").any() else (texts, "")
    whole = texts.str.contains(_WHOLE) & ~texts.str.contains(rf"^-?[0-9]{{{EXACT_DIGITS + 1},}}$")
    dot, comma = texts.str.contains(_FORMS["."]), texts.str.contains(_FORMS[","])
    either, only_dot, only_comma = dot & comma, int((dot & ~comma).sum()), int((comma & ~dot).sum())
    remarks = []
    if only_dot and only_comma:
        remarks.append(note("mixed-decimal-marks"))
    if either.any():
        example = texts.filter(either)[0]
        mark: Mark = "." if only_dot > only_comma else ","
        if bool(only_dot) == bool(only_comma):
            mark, borne_out = (mark, False) if only_dot else _settle(texts, example, assumed_mark, table_mark)
            read, other = (
                f"{_with_mark(pl.Series([example]), m)[0]:.10g}" for m in (mark, "," if mark == "." else ".")
            )
            remarks.append(
                note("mark-settled", example=example, read=read, other=other)
                if borne_out
                else warning("value-ambiguous", example=example, read=read, other=other)
            )
        dot, comma = (dot, comma & ~either) if mark == "." else (dot & ~either, comma)
    values = pl.select(
        pl.when(comma).then(_with_mark(texts, ",")).when(dot | whole).then(_with_mark(texts, "."))
    ).to_series()
    return Numbers(values.set(values.is_infinite().fill_null(False), None), unit, tuple(remarks))


def whole_if_possible(values: pl.Series) -> pl.Series:
    fits = (values == values.round()) & (values.abs() < 10**EXACT_DIGITS)
    return values.cast(pl.Int64) if fits.all() else values
