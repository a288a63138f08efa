"""Gives each row the labels of the groups that it stands in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import groupby, pairwise

import numpy as np
import polars as pl

from app.readers import vocabulary
from app.readers.layout.headings import Heading, Style
from app.readers.layout.region import Indices, Region

_Level = tuple[Style, int, int, int]
"""A heading's style, depth and length of code, and how many headings like it stand right below it."""
_MOST_LEVELS = 5


@dataclass
class LeadIns:
    """By the place of a row among the data."""

    prefixes: dict[int, str] = field(default_factory=dict)
    """The words that its label continues."""
    suffixes: dict[int, str] = field(default_factory=dict)
    """The words that continue its label."""
    openers: dict[int, str] = field(default_factory=dict)
    """The whole lead-in, which may say "darunter"."""
    depths: dict[int, int] = field(default_factory=dict)
    """The indent of the first line of a label that is wrapped."""
    codes: dict[tuple[int, int], str] = field(default_factory=dict)
    """By place and column, the codes that stand on that first line."""

    def around(self, place: int, label: str | None) -> str:
        return reduce(continued, filter(None, (self.prefixes.get(place), label, self.suffixes.get(place))))


def _label(region: Region, index: int, label_count: int) -> str:
    return " ".join(filter(None, region.row(index).cells[: max(1, label_count)]))


def _is_total(label: str) -> bool:
    return bool(re.search(vocabulary.MAYBE_TOTAL_LABEL, label))


def _join_finishing_lines(headings: Sequence[Heading]) -> list[Heading]:
    """ "Veränderung in %" and "zum" are one heading."""
    joined: list[Heading] = []
    for heading in (heading for heading in headings if heading.style is not Style.TAIL):
        last = joined[-1] if joined else None
        is_next_line = (
            last is not None and last.index + 1 == heading.index and Style.BANNER not in (last.style, heading.style)
        )
        is_bare = re.search(vocabulary.BARE_LEAD_IN, heading.text) or (
            last and re.search(vocabulary.BARE_LEAD_IN, last.text)
        )
        if (
            last
            and is_next_line
            and not is_bare
            and (
                last.style is Style.LEAD_IN
                or (heading.style is Style.LEAD_IN and re.fullmatch("[a-zäöü]+", heading.text))
            )
        ):
            text, is_wrapped = continued(last.text, heading.text), heading.is_wrapped or last.is_wrapped
            joined[-1] = replace(last, index=heading.index, text=text, is_wrapped=is_wrapped)
        else:
            joined.append(heading)
    return joined


def continued(start: str, rest: str) -> str:
    is_broken_word = re.search("[a-zäöüß]-$", start) and re.match(r"(?!und |oder |u\. )[a-zäöü]", rest)
    return start[:-1] + rest if is_broken_word else f"{start} {rest}"


def lead_ins(
    region: Region, headings: Sequence[Heading], data: Indices, depths: Sequence[int], label_count: int
) -> LeadIns:
    """A lead-in reaches over the rows that are indented under it, or that are indented with it."""
    tails = (heading for heading in headings if heading.style is Style.TAIL)
    found = LeadIns(suffixes={int(np.searchsorted(data, tail.index)) - 1: tail.text for tail in tails})
    headings = _join_finishing_lines(headings)
    starts = {int(np.searchsorted(data, heading.index)) for heading in headings}
    for heading in (heading for heading in headings if heading.style is Style.LEAD_IN):
        first = int(np.searchsorted(data, heading.index))
        if first == len(data):
            continue
        is_bare = bool(re.search(vocabulary.BARE_LEAD_IN, heading.text))
        is_indented = depths[first] > min(heading.depth, depths[first - 1] if first else heading.depth)
        last = first
        while (
            not heading.is_wrapped
            and last + 1 < len(data)
            and last + 1 not in starts
            and depths[last + 1] >= depths[first]
        ):
            is_over = region.is_after_gap[data[last + 1]] or _is_total(_label(region, int(data[last + 1]), label_count))
            if not is_indented and (is_over or not re.search(vocabulary.OPEN_LEAD_IN, heading.text)):
                break
            last += 1
        for place in range(first, last + 1):
            found.openers[place] = heading.text
            if not is_bare:
                found.prefixes[place] = heading.text
        if first == last and not is_bare:
            found.depths[first] = heading.depth
        found.codes |= {(first, at): code for at, code in heading.codes}
    return found


def _levels(headings: Sequence[Heading], data: Indices) -> list[_Level]:
    """Of two like headings one above the other, the upper is the outer. A single one is the inner."""
    levels: list[_Level] = []
    for (_, *look), alike in groupby(
        headings, lambda h: (int(np.searchsorted(data, h.index)), h.style, h.depth, h.code_length)
    ):
        run = list(alike)
        levels += [(run[0].style, look[1], look[2], below) for below in reversed(range(len(run)))]
    return levels


def _outermost_first(headings: Sequence[Heading], levels: Sequence[_Level]) -> list[_Level]:
    pairs = pairwise(headings)
    side_leads = any(a.index + 1 == b.index and (a.style, b.style) == (Style.SIDE, Style.BANNER) for a, b in pairs)
    return sorted(
        set(levels), key=lambda level: ((level[0] is Style.BANNER) == side_leads, level[2], level[1], -level[3])
    )


def _end_of_side_heading(
    region: Region, heading: Heading, data: Indices, depths: Sequence[int], label_count: int
) -> int:
    """Where the indent returns. A total that stands there still belongs to the group."""
    place = int(np.searchsorted(data, heading.index))
    if heading.code_length or place == len(data) or depths[place] <= heading.depth:
        return len(data)
    while place < len(data) and depths[place] > heading.depth:
        place += 1
    label = _label(region, int(data[place]), label_count) if place < len(data) else ""
    return place + (_is_total(label) or bool(label and label[:4] == heading.text[:4]))


def sections(
    region: Region, headings: Sequence[Heading], data: Indices, depths: Sequence[int], label_count: int
) -> list[pl.Series]:
    """One column for each level of headings, the innermost first. A row with none there has the next one out."""
    headings = [heading for heading in _join_finishing_lines(headings) if heading.style is not Style.LEAD_IN]
    levels = _levels(headings, data)
    order = _outermost_first(headings, levels)
    columns = np.full((len(order), len(data)), None, dtype=object)
    for heading, level in zip(headings, levels, strict=True):
        start, rank = int(np.searchsorted(data, heading.index)), order.index(level)
        is_side = heading.style is Style.SIDE
        end = _end_of_side_heading(region, heading, data, depths, label_count) if is_side else len(data)
        columns[rank:, start:] = None
        columns[rank:, start:end] = heading.text
    series = [pl.Series(list(column), dtype=pl.String) for column in columns[::-1]]
    distinct = [
        column for at, column in enumerate(series) if not any(column.equals(outer) for outer in series[at + 1 :])
    ]
    return distinct[:_MOST_LEVELS]


def corner_as_first_section(section: pl.Series, labels: pl.Series, corner: str) -> pl.Series:
    """ "Gäste" above a run of years, which "Übernachtungen" heads again further down, is the first of two headings."""
    unheaded = labels.filter(section.is_null())
    are_same_years = (
        unheaded.str.contains(f"^{vocabulary.YEAR}$").all()
        and unheaded.is_in(labels.filter(section.is_not_null()).implode()).all()
    )
    names_the_years = re.search(r"(?i)jahr|year|zeit|stand|stichtag|merkmal", corner)
    return (
        section.fill_null(corner)
        if corner and section[0] is None and are_same_years and not names_the_years
        else section
    )


def years_before_months(labels: pl.Series) -> pl.Series | None:
    """The year of each row, where only the first month has it: "2021 Januar", "Februar"."""
    period = vocabulary.PART_OF_YEAR
    if labels.head(40).str.contains(f"(?i)^{period}[^0-9]*$").sum() < 2:
        return None
    opens_year = labels.str.contains(rf"(?i)^{vocabulary.YEAR}\s+{period}")
    is_period, is_year = labels.str.contains(f"(?i)^{period}"), labels.str.contains(rf"^{vocabulary.YEAR}\W*$")
    # Years may head their months, or close them, or stand by themselves above the latest months.
    if is_year[0] and not is_year[-1] and (is_year & is_period.shift(-1)).sum() > 1:
        opens_year = is_year
    elif is_period[0] and is_year[-1] and is_year.sum() > 1:
        return labels.str.extract(rf"^({vocabulary.YEAR})\b").backward_fill()
    return labels.str.extract(rf"^({vocabulary.YEAR})\b").forward_fill() if opens_year.any() else None
