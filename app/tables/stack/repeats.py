"""Finds the parts of a stack that hold the same figures, broken down otherwise: by district, and by planning area."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import polars as pl

from app.berlin.area_levels import FINEST_FIRST, level_named
from app.berlin.districts import district_id
from app.core.columns import AddsUp, AreaKind, Column, Role
from app.core.messages import listed
from app.core.remarks import Remark, warning
from app.core.table import IS_TOTAL
from app.tables.editions import date_of_table

# The finer level lacks what is kept secret or cannot be placed.
_SAME_ACROSS_LEVELS = 0.85
_SAME_BUT_FOR_ROUNDING = 0.999
_OTHER_BREAKDOWN = 1.5
# Small numbers agree by chance, the more so among many pairs.
_TELLING_SUM = 1_000
_MOST_MEASURES = 40


@dataclass(frozen=True)
class Repeat:
    by: str
    """The column that names the parts."""
    parts: tuple[str, ...]
    """The one with the most rows first."""
    measure: str
    has_levels: bool
    """Whether their rows are of different size."""


@dataclass(frozen=True)
class _Part:
    name: str
    level: AreaKind | None
    rows: int
    sums: dict[str, float]


def amounts_among(columns: Sequence[Column]) -> list[str]:
    amounts = (c for c in columns if c.role is Role.MEASURE and c.type.is_numeric and c.adds_up is not AddsUp.NEVER)
    return [column.name for column in amounts][:_MOST_MEASURES]


def _parts_by_date(
    frame: pl.DataFrame, columns: Sequence[Column], by: str, measures: Sequence[str]
) -> list[list[_Part]]:
    areas = {c.name: c.area.kind for c in columns if c.area and not c.is_helper}
    others = [column.name for column in columns if column.is_stacking and column.name != by]
    is_plain = ~pl.col(IS_TOTAL) if frame.schema.get(IS_TOTAL) == pl.Boolean else pl.lit(True)
    figures = {
        "#rows": pl.len(),
        "#sums": pl.struct(pl.col(measures).cast(pl.Float64).sum()),
        "#filled": pl.struct(pl.col(name).count() for name in (by, *areas)),
    }
    found: dict[object, list[_Part]] = {}
    for row in frame.lazy().filter(is_plain).group_by(by, *others).agg(**figures).collect().iter_rows(named=True):
        if (name := row[by]) is None or district_id((date := date_of_table(name)).subject):
            continue
        kinds = {kind for column, kind in areas.items() if row["#filled"][column]}
        level = level_named(name) or next((kind for kind in FINEST_FIRST if kind in kinds), None)
        key = (date.years, date.within_year, *(row[other] for other in others))
        found.setdefault(key, []).append(_Part(name, level, row["#rows"], row["#sums"]))
    return [sorted(parts, key=lambda part: (-part.rows, part.name)) for parts in found.values() if len(parts) > 1]


def _likeness(parts: Sequence[_Part], measure: str) -> float:
    sums = [part.sums[measure] for part in parts]
    return min(sums) / max(sums)


def _repeating(parts: Sequence[_Part], measure: str) -> list[_Part]:
    """Levels that are known need agree only roughly. Without them, it takes all parts, or the very same sum."""
    having = [part for part in parts if part.sums[measure] > 0]
    if len(having) < 2:
        return []
    likeness, are_other_rows = _likeness(having, measure), having[0].rows >= _OTHER_BREAKDOWN * having[-1].rows
    if likeness >= _SAME_BUT_FOR_ROUNDING and are_other_rows:
        return having
    pairs = list(combinations(having, 2))

    def agree(one: _Part, other: _Part) -> bool:
        if one.level and other.level and one.level is not other.level:
            return _likeness((one, other), measure) >= _SAME_ACROSS_LEVELS
        return one.sums[measure] == other.sums[measure] >= _TELLING_SUM * len(pairs)

    paired = {part.name for pair in pairs if agree(*pair) for part in pair}
    return [part for part in having if part.name in paired]


def repeats_in(frame: pl.DataFrame, columns: Sequence[Column], measures: Sequence[str]) -> Iterator[Repeat]:
    for by in (column.name for column in columns if column.is_stacking and not column.type.is_numeric and measures):
        for parts in _parts_by_date(frame, columns, by, measures):
            for measure in measures:
                if same := _repeating(parts, measure):
                    yield Repeat(by, tuple(part.name for part in same), measure, same[0].rows > same[-1].rows)


def remarks_on_repeats(frame: pl.DataFrame, columns: Sequence[Column]) -> list[Remark]:
    """For a look at the table. A query is told by the audit, and only if it mixes them."""
    repeats = list(repeats_in(frame, columns, amounts_among(columns)))
    if not repeats:
        return []
    parts = listed(dict.fromkeys(name for repeat in repeats for name in repeat.parts), 4)
    return [warning("parts-repeat", *dict.fromkeys(r.measure for r in repeats), parts=parts, name=repeats[0].by)]
