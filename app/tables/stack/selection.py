"""Which of the tables that were loaded belong in a stack, and which of them repeat others."""

import re
from collections.abc import Sequence
from itertools import groupby

import polars as pl

from app.core.columns import AddsUp, Column, Role
from app.core.remarks import Remark, note, warning
from app.core.spelling import fold
from app.core.table import IS_TOTAL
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


def _fingerprint(frame: pl.DataFrame) -> int:
    """The same for the same rows in any order."""
    return int((frame.with_columns(pl.col(pl.Float64).round(_DIGITS_COMPARED)).hash_rows() // 2**32).sum())


def _are_copies(one: pl.DataFrame, other: pl.DataFrame, columns: Sequence[Column]) -> bool:
    """Going by the columns that both fill, since one format may carry positions that another lacks."""
    if one.height != other.height or not one.height:
        return False
    compared = (c.name for c in columns if not c.is_helper or c.name in ("lon", "lat"))
    own = [name for name in compared if one[name].count() or other[name].count()]
    shared = [name for name in own if one[name].count() and other[name].count()]
    return 2 * len(shared) > len(own) and _fingerprint(one.select(shared)) == _fingerprint(other.select(shared))


def without_copies(slabs: Sequence[Slab], columns: Sequence[Column]) -> tuple[list[Slab], list[Remark]]:
    """The same data in another format counts once. In the same format or another year, it may be meant."""
    kept: list[Slab] = []
    copies, equal = [], []
    for slab in slabs:
        twins = [other for other in kept if _are_copies(slab.frame, other.frame, columns)]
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
    sure, suspected = [], []
    for _, of_a_year in groupby(sorted(slabs, key=lambda slab: slab.place.years), key=lambda slab: slab.place.years):
        if len(group := list(of_a_year)) < 3:
            continue
        sums = [_sums(slab, measures) for slab in group]
        totals = [sum(column) for column in zip(*sums, strict=True)]
        words = [set(_NAMES_A_WHOLE.findall(fold(slab.label))) for slab in group]
        for at, slab in enumerate(group):
            rests = [(own, total - own) for own, total in zip(sums[at], totals, strict=True) if own]
            others = set().union(*words[:at], *words[at + 1 :])
            if words[at] and any(abs(own - rest) <= _ROUNDING * abs(own) for own, rest in rests):
                sure.append(slab)
            elif words[at] - others or any(own == rest and own >= _TELLING_SUM for own, rest in rests):
                suspected.append(slab)
    remarks = [note("part-is-total", parts=named(slab.label for slab in sure))] if sure else []
    if suspected:
        remarks.append(warning("part-may-be-total", parts=named(slab.label for slab in suspected)))
    return {slab.number for slab in sure}, remarks
