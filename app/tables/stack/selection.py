"""Which of the tables that were loaded belong in a stack, and which of them repeat others."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, groupby

import polars as pl

from app.berlin.districts import DISTRICT_NAMES
from app.core.columns import AddsUp, Column, Role, ValueType
from app.core.remarks import Remark, note, warning
from app.core.spelling import fold, squash
from app.core.table import IS_TOTAL
from app.tables.dating import Dated
from app.tables.editions import date_of_table
from app.tables.stack.lineup import line_up
from app.tables.stack.pieces import Slab, named

# Their titles already say that editions belong together, so far fewer of their columns have to.
_SHARED_BY_FILES, _SHARED_BY_EDITIONS = 0.5, 0.25
_DIGITS_COMPARED = 4
_NAMES_A_WHOLE = re.compile(r"(?<![a-z])(?:(?:ins)?gesamt|summe|total|alle|berlin)(?![a-z])")
_ROUNDING = 0.005
# Small numbers add up to one another by chance.
_TELLING_SUM = 1_000


def of_one_kind(slabs: Sequence[Slab]) -> tuple[list[Slab], list[Remark]]:
    """The largest family of like tables. The tables of a file that were asked for by a pattern all stay."""
    if any(slab.place.table_name is not None for slab in slabs):
        return list(slabs), []
    lines: dict[int, set[int]] = {slab.number: set() for slab in slabs}
    measures: set[int] = set()
    for at, line in enumerate(line_up(slabs)):
        for slab, column in line.members:
            if not column.is_helper:
                lines[slab.number].add(at)
                measures |= {at} if column.role is Role.MEASURE else set()
    are_files = any(slab.place.resource_name is not None for slab in slabs)

    def are_alike(one: Slab, other: Slab) -> bool:
        own, others = lines[one.number], lines[other.number]
        if not own or not others:
            return True
        if are_files and own & measures and others & measures and not own & others & measures:
            return False
        share = _SHARED_BY_FILES if are_files else _SHARED_BY_EDITIONS
        return len(own & others) > share * min(len(own), len(others))

    models = [slab for slab in slabs if lines[slab.number]] or slabs
    family = max(([other for other in slabs if are_alike(model, other)] for model in models), key=len)
    numbers = {slab.number for slab in family}
    others = [slab.label for slab in slabs if slab.number not in numbers]
    return family, [warning("parts-of-another-kind", parts=named(others))] if others else []


class _Contents:
    """A table's cells, as far as they tell whether another has the same rows in any order."""

    def __init__(self, frame: pl.DataFrame, compared: Sequence[str]) -> None:
        self._frame = frame
        self._filled = {name for name in compared if frame[name].count()}

    @cached_property
    def _rounded(self) -> pl.DataFrame:
        return self._frame.with_columns(pl.col(pl.Float64).round(_DIGITS_COMPARED))

    @cached_property
    def _of_columns(self) -> dict[str, int]:
        """Computed once, and enough to tell nearly all tables apart."""
        return self._rounded.select((pl.all().hash() // 2**32).sum()).row(0, named=True)

    def _of_rows(self, names: Sequence[str]) -> int:
        return int((self._rounded.select(names).hash_rows() // 2**32).sum())

    def is_copy_of(self, other: "_Contents") -> bool:
        """Going by the columns that both fill, since one format may carry positions that another lacks."""
        shared = sorted(self._filled & other._filled)
        return (
            self._frame.height == other._frame.height
            and 2 * len(shared) > len(self._filled | other._filled)
            and all(self._of_columns[name] == other._of_columns[name] for name in shared)
            and self._of_rows(shared) == other._of_rows(shared)
        )


def without_copies(slabs: Sequence[Slab], columns: Sequence[Column]) -> tuple[list[Slab], list[Remark]]:
    """The same data in another format counts once. In the same format or another year, it may be meant."""
    compared = [column.name for column in columns if not column.is_helper or column.name in ("lon", "lat")]
    contents = {slab.number: _Contents(slab.frame, compared) for slab in slabs}
    kept: list[Slab] = []
    copies, equal = [], []
    for slab in slabs:
        twins = [other for other in kept if contents[slab.number].is_copy_of(contents[other.number])]
        format, years = slab.piece.info.format, slab.place.years
        if any(twin.piece.info.format != format and twin.place.years == years for twin in twins):
            copies.append(slab.label)
        else:
            kept.append(slab)
            equal += [twins[0].label, slab.label] if twins else []
    remarks = [note("copies-left-out", parts=named(copies))] if copies else []
    return kept, remarks + ([warning("parts-are-equal", parts=named(equal))] if equal else [])


def _sums(slab: Slab, measures: Sequence[str]) -> tuple[float, ...]:
    frame = slab.frame.filter(~pl.col(IS_TOTAL)) if slab.frame.schema.get(IS_TOTAL) == pl.Boolean else slab.frame
    return tuple(float(frame[name].sum()) for name in measures)


def wholes(slabs: Sequence[Slab], columns: Sequence[Column]) -> tuple[set[int], list[Remark]]:
    """The numbers of those that add up the others of their year, as a file for Berlin does beside the districts'.

    It takes both the name and the arithmetic to be sure. Either alone is a warning.
    """
    measures = [
        c.name for c in columns if c.role is Role.MEASURE and c.type.is_numeric and c.adds_up is not AddsUp.NEVER
    ]
    can_mark = all(c.name == IS_TOTAL and c.type is ValueType.BOOLEAN for c in columns if c.name.lower() == IS_TOTAL)
    sure, suspected = [], []
    for _, of_a_year in groupby(sorted(slabs, key=lambda slab: slab.place.years), key=lambda slab: slab.place.years):
        if len(group := list(of_a_year)) < 3:
            continue
        sums = [_sums(slab, measures) for slab in group]
        totals = [sum(column) for column in zip(*sums, strict=True)]
        parts_having = [sum(map(bool, column)) for column in zip(*sums, strict=True)]
        words = [set(_NAMES_A_WHOLE.findall(fold(slab.label))) for slab in group]
        # Half the portal has "Berlin" in its name. It stands for a whole only beside districts.
        has_districts = any(name in squash(slab.label) for slab in group for name in DISTRICT_NAMES)
        for at, slab in enumerate(group):
            # What only two parts have, one of them repeats, and adds nothing up.
            figures = zip(sums[at], totals, parts_having, strict=True)
            rests = [(own, total - own) for own, total, count in figures if own and count != 2]
            others = set(() if has_districts else ("berlin",)).union(*words[:at], *words[at + 1 :])
            if can_mark and words[at] and any(abs(own - rest) <= _ROUNDING * abs(own) for own, rest in rests):
                sure.append(slab)
            elif words[at] - others or any(own == rest and own >= _TELLING_SUM for own, rest in rests):
                suspected.append(slab)
    remarks = [note("part-is-total", parts=named(slab.label for slab in sure))] if sure else []
    if suspected:
        remarks.append(warning("part-may-be-total", parts=named(slab.label for slab in suspected)))
    return {slab.number for slab in sure}, remarks


def _overlap(one: Dated, other: Dated) -> bool:
    """Two school years share a calendar year, and no day."""
    if one.subject != other.subject or not (shared := set(one.years) & set(other.years)):
        return False
    if one.years == other.years:
        if one.day or other.day:
            return one.within_year == other.within_year
        return bool(one.months & other.months)
    return len(shared) > 1 or 1 in (len(one.years), len(other.years))


def overlapping(slabs: Sequence[Slab]) -> list[Remark]:
    """Files or sheets that were all asked for, and whose names say that one holds what another does."""
    names = {(slab.place.resource_name, slab.place.table_name) for slab in slabs}
    dates = {label: date_of_table(label) for name in names if (label := " ".join(filter(None, name)))}
    labels = [label for pair in combinations(dates, 2) if _overlap(dates[pair[0]], dates[pair[1]]) for label in pair]
    return [warning("parts-overlap", parts=named(labels))] if labels else []
