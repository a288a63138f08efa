"""What the labels and the layout say of each row, before any arithmetic."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise

import numpy as np
import polars as pl

from app.berlin.budget import ALL_SUBACCOUNTS, is_subaccount_column
from app.berlin.keys import is_named_as_key
from app.berlin.lor import lor_edition
from app.readers import vocabulary
from app.readers.layout.region import Indices, Mask

MOST_OUTLINED_ROWS = 20_000
_LONGEST_LABEL = 150
_MOST_ROWS_PER_AREA = 200
_FEWEST_NAMES_OF_AREAS, _MOST_NAMES_OF_AREAS = 10, 1_000
_MOST_SEXES = 6
_SAMPLE = 200
_CODE = r"^([0-9][0-9.]*)(?:$|\s+\p{L})"
_DIAGNOSES = r"^([A-Z][0-9]{2})(?: ?[-–] ?([A-Z][0-9]{2}))?(?:$| \p{L})"
_DATE = rf"^[0-9]{{2}}\.[0-9]{{2}}\.{vocabulary.YEAR}$"


class Cue(IntEnum):
    """How strongly a row's label suggests a total."""

    NONE = 0
    WEAK = 1
    """It has no label, is a district among other places, or is the first or last."""
    WORDED = 2
    """ "Gesamtbestand", "Total" or "Berlin", any of which may be a plain row."""
    SUBJECT = 3
    """ "Kitas insgesamt"."""
    CERTAIN = 4


@dataclass
class Cues:
    """Each array is over the rows."""

    labels: pl.Series
    strength: Indices
    section: Indices
    """The same number for the rows of one group."""
    is_decreed: Mask
    """Totals by the rules of their source, whatever the numbers say."""
    is_some_of: Mask
    """ "darunter": a part of a row above, whose other parts are not listed."""
    indented: Indices
    """How many of the following rows are indented under it, or start with "davon"."""
    coded: Indices
    """How many of the following rows have a code that starts with its own."""
    is_second_line: Mask
    """It gives another measure of the row above."""
    is_balance: Mask
    """ "Saldo" makes income the sum of spending and itself, without being a part of it."""
    first_column: pl.Series
    """It has the rows' codes, if they have any."""
    indents: Indices
    subaccounts: dict[int, Indices] = field(default_factory=dict)
    shorter_periods: dict[int, Indices] = field(default_factory=dict)
    narrower_ranges: dict[int, Indices] = field(default_factory=dict)

    @classmethod
    def of_labels(cls, labels: pl.Series, strength: Indices) -> "Cues":
        """For rows that show nothing but their words."""
        zeros, never = np.zeros(len(labels), dtype=np.intp), np.zeros(len(labels), dtype=bool)
        is_some_of = as_mask(labels.str.contains(vocabulary.SOME_OF_LABEL))
        return cls(labels, strength, zeros, never, is_some_of, zeros, zeros, never, never, labels, zeros)

    def shapes(self, rows: Indices) -> Indices:
        """The same number for rows that are indented alike and whose codes look alike: "C", "10" or "10.7"."""
        code = self.first_column.gather(rows).str.extract(r"^([A-Z0-9][A-Z0-9./–-]*)(?:\s|$)").fill_null("")
        shape = code.str.replace_all("[A-Z]", "A").str.replace_all("[0-9]", "9")
        return (shape + pl.Series(self.indents[rows]).cast(pl.String)).rank("dense").to_numpy().astype(np.intp)


def as_mask(condition: pl.Series) -> Mask:
    return np.array(condition.fill_null(False).to_numpy(), dtype=bool)


def sample_of(column: pl.Series) -> pl.Series:
    """At random, since a fixed stride could meet the same line of every group."""
    return column if len(column) <= _SAMPLE else column.sample(_SAMPLE, seed=0)


def _lor_stem(key: str) -> str:
    return key[:2] + key[2:].removesuffix("00").removesuffix("00").removesuffix("00")


def _lor_parents(column: pl.Series) -> Mask | None:
    """Rows of a Bezirk or Prognoseraum among the rows of their own parts: 01, or 010000, beside 011001."""
    keys = column.filter(column.str.contains(r"^(?:[0-9]{2}){1,4}$")).unique()
    if not lor_edition(keys.filter(keys.str.len_bytes() > 4)):
        return None
    # A table of sums has every area equally often. In a list of cases, a key ending in 00 means "not known exactly".
    counts = column.drop_nulls().unique_counts()
    if (counts == counts.mode().min()).sum() < 0.8 * len(counts) or not (counts <= _MOST_ROWS_PER_AREA).any():
        return None
    stems = {key: _lor_stem(key) for key in keys}
    ancestors = {stem[:length] for stem in stems.values() if stem[:2] <= "12" for length in range(2, len(stem), 2)}
    return as_mask(column.is_in([key for key, stem in stems.items() if stem in ancestors]))


def decreed_totals(column: pl.Series) -> Mask | None:
    if is_subaccount_column(column.name):
        return as_mask(column == ALL_SUBACCOUNTS)
    return _lor_parents(column) if is_named_as_key(column.name) else None


def subaccounts_under(column: pl.Series) -> dict[int, Indices]:
    """The sum of a Titel heads the rows of its sub-accounts."""
    sums = (column == ALL_SUBACCOUNTS).arg_true().to_list() if is_subaccount_column(column.name) else []
    return {row: np.arange(row + 1, end) for row, end in pairwise([*sums, len(column)]) if end > row + 1}


def _worded(label: str) -> Cue:
    if re.search(vocabulary.TOTAL_LABEL, label) or re.search(vocabulary.MEAN_LABEL, label):
        return Cue.CERTAIN
    if re.search(vocabulary.SUBJECT_TOTAL_LABEL, label):
        return Cue.SUBJECT
    is_worded = any(re.search(pattern, label) for pattern in (vocabulary.MAYBE_TOTAL_LABEL, *vocabulary.WHOLES))
    return Cue.WORDED if is_worded and not re.search(vocabulary.NO_TOTAL_LABEL, label) else Cue.NONE


def _among_their_parts(column: pl.Series, distinct: pl.Series, worded: Sequence[str]) -> dict[str, Cue]:
    """Berlin as often as each district is their total, even in a table of rates that do not add up."""
    cues: dict[str, Cue] = {}
    for whole, stems in vocabulary.WHOLES.items():
        found = distinct.filter(distinct.str.contains_any(list(stems), ascii_case_insensitive=True))
        if len(found) < len(stems) - 2:
            continue
        names = [min((name for name in found if stem in name.lower()), key=len, default="") for stem in stems]
        if sum(map(bool, names)) < len(stems) - 2:
            continue
        cues |= dict.fromkeys(filter(None, names), Cue.WEAK)
        if wholes := [label for label in worded if re.search(whole, label)]:
            times = np.median([(column == name).sum() for name in names])
            cues |= {label: Cue.CERTAIN for label in wholes if (column == label).sum() == times}
    return cues


def strength_of(column: pl.Series) -> Indices:
    distinct = column.drop_nulls().unique()
    hinted = distinct.filter(distinct.str.contains_any(vocabulary.TOTAL_HINTS, ascii_case_insensitive=True))
    cues = {label: cue for label in hinted if len(label) < _LONGEST_LABEL and (cue := _worded(label))}
    if len(distinct) <= _MOST_SEXES and {"m", "w"} & set(distinct):
        cues |= dict.fromkeys(vocabulary.TOTALS_OF_SEXES, Cue.CERTAIN)
    if _FEWEST_NAMES_OF_AREAS <= len(distinct) < _MOST_NAMES_OF_AREAS:
        cues |= _among_their_parts(column, distinct, list(cues))
    strength = np.zeros(len(column), dtype=np.intp)
    for cue in set(cues.values()):
        rows = as_mask(column.is_in([label for label in cues if cues[label] is cue]))
        # What most rows say tells none of them apart.
        strength[rows] = cue if rows.mean() <= (0.4 if cue is Cue.WEAK else 0.6) else Cue.NONE
    if 0 < column.null_count() <= 0.4 * len(column):
        strength[as_mask(column.is_null())] = Cue.WEAK
    return strength


def rows_under(depths: Sequence[float], section: Indices) -> Indices:
    """For each row, how many of the following ones are deeper."""
    counts = np.zeros(len(depths), dtype=np.intp)
    for row in range(len(depths) - 2, -1, -1):
        end = row + 1
        while end < len(depths) and depths[end] > depths[row] and section[end] == section[row]:
            end += 1 + counts[end]
        counts[row] = end - row - 1
    return counts


def _rows_under_stems(codes: Sequence[str], stems: Sequence[str], heads: Mask) -> Indices:
    counts = np.zeros(len(codes), dtype=np.intp)
    for row in np.flatnonzero(heads)[::-1]:
        end = row + 1
        while end < len(codes) and codes[end].startswith(stems[row]) and codes[end] != codes[row]:
            end += 1 + counts[end]
        counts[row] = end - row - 1
    return counts


def rows_under_codes(column: pl.Series) -> Indices:
    """42 heads 42.1 and 42.11; so do 4200 and "42 Tiefbau"."""
    counts = np.zeros(len(column), dtype=np.intp)
    sample = sample_of(column)
    if 3 * (sample.str.contains(_CODE) & ~sample.str.contains(_DATE)).sum() < len(sample):
        return counts
    codes = column.str.extract(_CODE).str.replace_all(".", "", literal=True)
    # In a LOR key a last zero is a digit like any other.
    if 2 * codes.count() < len(codes) or lor_edition(codes.drop_nulls().unique()):
        return counts
    stems = codes.str.strip_chars_end("0") if codes.drop_nulls().str.len_bytes().n_unique() == 1 else codes
    heads = pl.select(pl.lit(codes.shift(-1)).str.starts_with(pl.lit(stems))).to_series()
    heads &= (codes.shift(-1) != codes) & (stems != "")
    if not heads.any():
        return counts
    return _rows_under_stems(codes.fill_null("").to_list(), stems.to_list(), as_mask(heads))


def rows_under_lor_keys(column: pl.Series, is_decreed: Mask) -> Indices:
    """010000 heads 011001. In a table of rates, nothing else shows that."""
    # Of an area's several lines, as by sex, the last does not head all lines of its parts.
    has_one_line_each = is_decreed.any() and is_named_as_key(column.name) and not (column == column.shift()).any()
    if not has_one_line_each or (is_parent := _lor_parents(column)) is None:
        return np.zeros(len(column), dtype=np.intp)
    keys = column.fill_null("").to_list()
    return _rows_under_stems(keys, list(map(_lor_stem, keys)), is_parent)


def rows_under_diagnoses(column: pl.Series) -> Indices:
    """Of the ICD's positions, "I00-I99" heads "I10-I15", and that heads "I11"."""
    counts = np.zeros(len(column), dtype=np.intp)
    sample = sample_of(column)
    if 2 * sample.str.contains(_DIAGNOSES).sum() < len(sample):
        return counts
    bounds = [(first, last or first) for first, last in column.str.extract_groups(_DIAGNOSES).struct.unnest().rows()]
    for row, (first, last) in reversed(list(enumerate(bounds))):
        end = row + 1
        while first and end < len(bounds) and bounds[end][0] and bounds[end] != (first, last):
            if not first <= bounds[end][0] <= bounds[end][1] <= last:
                break
            end += 1 + counts[end]
        counts[row] = end - row - 1
    return counts


def read_parts(
    labels: pl.Series, indents: Indices, lead_ins: dict[int, str], strength: Indices, section: Indices
) -> tuple[Mask, Indices]:
    """Which rows are "darunter", and how many rows are indented under each."""
    some_of, all_of = (
        as_mask(labels.str.contains(word)) for word in (vocabulary.SOME_OF_LABEL, vocabulary.ALL_OF_LABEL)
    )
    for row, text in lead_ins.items():
        some_of[row] |= bool(re.search(vocabulary.SOME_OF_LABEL, text))
        all_of[row] |= bool(re.search(vocabulary.ALL_OF_LABEL, text))
    if not (indents.any() or some_of.any() or all_of.any()):
        return some_of, np.zeros(len(labels), dtype=np.intp)
    depths = indents + 0.25 * all_of + 0.5 * some_of
    for row in range(1, len(depths)):
        # "darunter" is said once for all the rows that are indented alike.
        is_alike = indents[row] >= indents[row - 1] > indents.min() and section[row] == section[row - 1]
        first = row - 1
        while first and indents[first - 1] >= indents[row - 1] and some_of[first - 1]:
            first -= 1
        is_own_level = first > 0 and indents[first - 1] < indents[first]
        if some_of[row - 1] and is_alike and is_own_level and strength[row] < Cue.WORDED and not all_of[row]:
            some_of[row], depths[row] = True, indents[row] + 0.5
        elif all_of[row - 1] and is_alike and indents[row] == indents[row - 1] and not some_of[row]:
            all_of[row], depths[row] = True, depths[row - 1]
    # An indented "Insgesamt" is set off, and no part of the row above it.
    depths[(strength == Cue.CERTAIN) & ~some_of & (indents > np.append(indents[:1], indents[:-1]))] = indents.min()
    return some_of, rows_under(depths.tolist(), section)
