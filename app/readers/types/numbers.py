"""Numbers written as text. What a dot or a comma means is decided over the whole column."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

import numpy as np
import polars as pl

from app.core.remarks import Remark, note, warning
from app.readers.vocabulary import BRACKETED_NUMBER, NOTE_MARK, UNIT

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


NOTED_NUMBER = rf"^([-+−–]? ?[0-9][0-9., ]*?){NOTE_MARK}$"


@dataclass(frozen=True)
class Notation:
    """How a file writes numbers, as far as its format tells."""

    assumed_mark: Mark
    """The decimal mark where nothing shows one."""
    is_sheet: bool = False
    """A sheet's true numbers always have a point, so they say nothing about how its author types."""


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
    if not seen:
        # Whoever writes "556.570" beside "874" is not padding to three decimals.
        has_whole = texts.str.contains(r"^-?[1-9][0-9]{0,2}$").any()
        seen = [
            other
            for mark, other in permutations(_FORMS)
            if any(
                cells.select(has_whole & texts.str.contains(rf"^-?[1-9][0-9]{{0,2}}[{mark}][0-9][0-9]0$").any()).row(0)
            )
        ]
    return seen[0] if len(seen) == 1 else None


def _tidied(texts: pl.Series) -> tuple[pl.Series, str]:
    """Without a unit that all share, and with signs and digit groups in their plain form."""
    texts = texts.str.replace(NOTED_NUMBER, "$1").str.replace(rf"([0-9])[,.][-–—]{{1,2}}(\s?{UNIT})?$", "$1$2")
    units = texts.filter(texts.str.contains(rf"^[€$]?\s?[-+−–±]?\s*[0-9][0-9.,\s]*(?:{UNIT})?$"))
    units = units.str.extract(f"({_UNIT})").str.strip_chars().drop_nulls()
    unit = units[0] if units.n_unique() == 1 else ""
    # "12m" among bare numbers is more likely a house number than a length.
    if unit and unit not in "€$%" and 2 * len(units) < len(texts):
        unit = ""
    cell = pl.first().str.replace(_UNIT, "") if unit else pl.first()
    cell = cell.str.replace(r"^[-−–]\s*", "-").str.replace(r"^[+±]\s*", "").str.replace(r"^([0-9.,]+)-$", "-$1")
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
    texts: pl.Series, example: str, notation: Notation, table_mark: Callable[[], Mark | None]
) -> tuple[Mark, bool]:
    """The decimal mark of a column whose cells all read both ways, and whether something bears it out."""
    seen: Mark = "." if "." in example else ","
    other: Mark = "," if seen == "." else "."
    whole = texts.filter(texts.str.contains(_WHOLE)).str.strip_prefix("-").str.len_bytes()
    if (whole > 3).any() and not notation.is_sheet:
        return seen, True
    if mark := table_mark():
        return mark, True
    # Whoever writes "556.570" beside "874" is not padding to three decimals.
    if len(whole) and texts.str.contains(r"[.,][0-9][0-9]0$").any():
        return other, True
    return notation.assumed_mark, False


def _mark_by_size(texts: pl.Series, plain: pl.Series) -> Mark | None:
    """The reading of a sheet's typed numbers that is clearly nearer to the true numbers of their column."""
    sizes = np.log10(plain.abs().filter(plain != 0).to_numpy())
    if not len(sizes):
        return None

    def distance(mark: Mark) -> float:
        values = _with_mark(texts, mark)
        size = np.log10(np.median(values.abs().to_numpy()))
        is_fraction_among_counts = (plain == plain.round()).all() and (values != values.round()).any()
        return float(max(0, sizes.min() - size, size - sizes.max()) + is_fraction_among_counts)

    lead = distance(",") - distance(".")
    return None if abs(lead) < 1 else "." if lead > 0 else ","


def _values(texts: pl.Series, with_dot: pl.Series, with_comma: pl.Series) -> pl.Series:
    values = pl.when(with_comma).then(_with_mark(texts, ",")).when(with_dot).then(_with_mark(texts, "."))
    return pl.select(pl.when(values.is_finite()).then(values)).to_series()


def read_numbers(texts: pl.Series, notation: Notation, table_mark: Callable[[], Mark | None]) -> Numbers:
    """Read distinct texts."""
    remarks = []
    if texts.str.contains(r"[^0-9.,-]|.-").any():
        noted = texts.filter(texts.str.contains(NOTED_NUMBER))
        remarks += [note("note-marks-dropped", example=example) for example in noted.head(1)]
        bracketed = texts.filter(texts.str.contains(BRACKETED_NUMBER))
        # Where all have them, brackets are more likely to mark references.
        if 0 < len(bracketed) < len(texts):
            remarks.append(warning("numbers-in-brackets", example=bracketed[0]))
            texts = texts.str.replace(BRACKETED_NUMBER, "$1")
        texts, unit = _tidied(texts)
    else:
        unit = ""
    whole = texts.str.contains(_WHOLE) & ~texts.str.contains(rf"^-?[0-9]{{{EXACT_DIGITS + 1},}}$")
    dot, comma = texts.str.contains(_FORMS["."]), texts.str.contains(_FORMS[","])
    either, only_dot, only_comma = dot & comma, int((dot & ~comma).sum()), int((comma & ~dot).sum())
    if only_dot and only_comma:
        remarks.append(note("mixed-decimal-marks"))
    if either.any():
        example = texts.filter(either)[0]
        mark: Mark = "." if only_dot > only_comma else ","
        plain = _values(texts, (dot | whole) & ~either, comma & ~either).drop_nulls()
        by_size = _mark_by_size(texts.filter(either), plain) if notation.is_sheet else None
        if by_size or bool(only_dot) == bool(only_comma) or (notation.is_sheet and only_dot):
            if by_size or only_dot:
                mark, borne_out = by_size or mark, bool(by_size)
            else:
                mark, borne_out = _settle(texts, example, notation, table_mark)
            read, other = (
                f"{_with_mark(pl.Series([example]), m)[0]:.10g}" for m in (mark, "," if mark == "." else ".")
            )
            remarks.append(
                note("mark-settled", example=example, read=read, other=other)
                if borne_out
                else warning("value-ambiguous", example=example, read=read, other=other)
            )
        dot, comma = (dot, comma & ~either) if mark == "." else (dot & ~either, comma)
    return Numbers(_values(texts, dot | whole, comma), unit, tuple(remarks))


def whole_if_possible(values: pl.Series) -> pl.Series:
    fits = (values == values.round()) & (values.abs() < 10**EXACT_DIGITS)
    return values.cast(pl.Int64) if fits.all() else values
