"""Columns that name a group of rows only once: each of its rows gets the name."""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np
import polars as pl

from app.core.spelling import transliterate
from app.readers import vocabulary
from app.readers.layout.groups import continued
from app.readers.layout.region import Indices, Region

_VALUE = f"^(?:{vocabulary.LOOKS_LIKE_NUMBER}|{vocabulary.LOOKS_LIKE_DATE})$"
_MOST_FILLED = 0.6
_WORDED = r"\p{L}{2}"
_MOST_LABEL_COLUMNS = 3
# Fewer gaps are names that someone forgot.
_ROWS_PER_GAP = 20


def _sparse_columns(cells: pl.DataFrame) -> list[pl.Series]:
    """A subtotal has its label in the column of its group, and so is left out of the count."""
    is_total = pl.repeat(False, cells.height, eager=True)
    found = []
    for column in cells:
        if not column.has_nulls():
            break
        is_total |= column.str.contains(vocabulary.MAYBE_TOTAL_LABEL).fill_null(False)
        plain = column.filter(~is_total)
        if min(column.is_not_null().sum() / len(column), plain.count() / max(1, len(plain))) > _MOST_FILLED:
            break
        found.append(column)
    return found


def _sparse_parents(cells: pl.DataFrame) -> list[str]:
    """Leading columns that name a group only on its first row, as merged cells do when they are saved as text."""
    sparse = _sparse_columns(cells)
    # The last of them may hold the rows' own labels, and be empty beside each group's name.
    return _as_parents(cells, sparse) or _as_parents(cells, sparse[:-1] if _are_labels(sparse[-1:]) else [])


def _are_labels(columns: Sequence[pl.Series]) -> bool:
    return all(column.count() and column.str.contains(_WORDED).all() for column in columns)


def _as_parents(cells: pl.DataFrame, parents: Sequence[pl.Series]) -> list[str]:
    if not 0 < len(parents) < cells.width or cells.height < 4:
        return []
    if any(re.search(vocabulary.REMARK_NAME, transliterate(column.name)) for column in parents):
        return []
    for at, outer in enumerate(parents):
        inner = cells.select(pl.coalesce(cells.columns[at + 1 : len(parents) + 1])).to_series()
        labels = outer.drop_nulls()
        amounts = labels.str.contains(_VALUE) & ~labels.str.contains(rf"^(?:0[0-9]+|[0-9]{{1,2}}|{vocabulary.YEAR}.?)$")
        is_tick = labels.is_in(sorted(vocabulary.PLACEHOLDERS)).any() or (len(labels) > 1 and labels.n_unique() == 1)
        starts_without_child = outer.is_not_null() & inner.is_null() & ~outer.str.contains(vocabulary.MAYBE_TOTAL_LABEL)
        # A group's own row may come first, if it always does.
        is_staircase = starts_without_child.sum() > 1 and (outer.is_not_null() & inner.is_not_null()).any()
        if labels.is_empty() or outer[:2].is_null().all() or amounts.any() or is_tick or is_staircase:
            return []
    outermost = parents[0].drop_nulls()
    # A name that comes twice in a row is a value of its rows, not the name of a group.
    return [] if (outermost == outermost.shift()).any() else [column.name for column in parents]


def _are_years_beside_months(cells: pl.DataFrame) -> bool:
    """Years with no month may stand among them, so that most rows have one."""
    years, months = cells[:, 0], cells[:, 1]
    if not years.has_nulls() or years[0] is None or not years.str.contains(rf"^{vocabulary.YEAR}\b.{{0,4}}$").all():
        return False
    is_month = months.filter(years.is_null()).str.contains(f"(?i)^{vocabulary.PART_OF_YEAR}")
    return 2 * is_month.sum() > len(is_month)


def _parents_after_row_numbers(cells: pl.DataFrame) -> list[str]:
    """In a numbered list a sparse column may be one of remarks, so the labels after it must recur."""
    if cells[0, 0] != "1" or cells[-1, 0] != str(cells.height):
        return []
    found = _sparse_parents(cells[:, 1:])
    is_crossed = found and cells[:, len(found) + 1].n_unique() <= cells.height / 2
    return found if is_crossed and cells[0, 1] and cells[:, 1].drop_nulls().is_unique().all() else []


def named_once(cells: pl.DataFrame) -> list[str]:
    if cells.width < 2 or cells.height < 2:
        return []
    found = _sparse_parents(cells) or _parents_after_row_numbers(cells)
    return found or (cells.columns[:1] if _are_years_beside_months(cells) else [])


def _is_total(cells: pl.DataFrame) -> pl.Series:
    has_word = pl.nth(0, 1).str.contains(vocabulary.MAYBE_TOTAL_LABEL).fill_null(False)
    return cells.select(pl.any_horizontal(has_word)).to_series()


def has_gaps_like_groups(cells: pl.DataFrame, labels: Sequence[str]) -> bool:
    """Most groups have a single row, so that the column of their names has few gaps. No name comes twice."""
    if (
        not 1 < len(labels) <= _MOST_LABEL_COLUMNS
        or list(labels[:2]) != cells.columns[:2]
        or not cells[:, 0].has_nulls()
    ):
        return False
    outer, inner = cells.filter(~_is_total(cells)).get_columns()[:2]
    has_gaps = len(outer) > 3 and outer[0] is not None and outer.null_count() * _ROWS_PER_GAP >= len(outer)
    is_named_once = outer.drop_nulls().is_unique().all() and not inner.filter(outer.is_null()).has_nulls()
    return has_gaps and is_named_once and 2 * inner.count() > len(inner) and _are_labels([outer, inner])


def shows_its_groups(cells: pl.DataFrame) -> bool:
    """By a total, as tables for print have, or by a header that names what lists are grouped by."""
    return _is_total(cells).any() or bool(re.search(vocabulary.GROUP_NAME, transliterate(cells.columns[0])))


def filled_but_for_totals(cells: pl.DataFrame) -> pl.DataFrame:
    """A total in the last row is that of all groups."""
    names = cells[:, 0].forward_fill()
    return cells.with_columns(names.scatter(cells.height - 1, cells[-1, 0]) if _is_total(cells)[-1] else names)


def with_names_on_first_lines(cells: pl.DataFrame, names: Sequence[str], lines: pl.Series) -> pl.DataFrame:
    """Beside "m", "w" and "i", a name may stand on the middle line, or be wrapped over several.

    The last of `names` holds them, and the others codes or groups.
    """
    *others, name = (cells[own] for own in names)
    kinds = lines.unique(maintain_order=True).to_list()
    starts = [row for row in (lines == kinds[0]).arg_true() if lines.slice(row, len(kinds)).to_list() == kinds]
    # A further code starts a further name, which lacks some lines.
    starts = [row for row in starts if not any(own.slice(row + 1, len(kinds) - 1).count() for own in others)]
    texts = {row: list(dict.fromkeys(name.slice(row, len(kinds)).drop_nulls())) for row in starts}
    ends = [own[-1] for own in texts.values() if len(own) > 1]
    if 2 * len(ends) > len(starts) and len(set(ends)) == 1:
        return cells
    joined = name.to_list()
    for row, own in texts.items():
        joined[row : row + len(kinds)] = [reduce(continued, own) if own else None, *[None] * (len(kinds) - 1)]
    return cells.with_columns(pl.Series(name.name, joined, pl.String))


def filled_downwards(cells: pl.DataFrame, parents: Sequence[str]) -> pl.DataFrame:
    """An inner group ends with the one around it."""
    starts = [pl.any_horizontal(pl.col(parents[: at + 1]).is_not_null()).cum_sum() for at in range(len(parents))]
    return cells.with_columns(pl.col(name).first().over(start) for name, start in zip(parents, starts, strict=True))


def filled_over_lines(cells: pl.DataFrame, names: Sequence[str], parents: Sequence[str]) -> pl.DataFrame:
    """A name and its code hold for each of its lines. Of those columns, `parents` also hold for the names below."""
    entry = pl.any_horizontal(pl.col(names).is_not_null()).cum_sum()
    return filled_downwards(cells.with_columns(pl.col(names).first().over(entry)), parents)


def filled_from_merges(region: Region, data: Indices, cells: pl.DataFrame, label_count: int) -> pl.DataFrame:
    """A label that is merged downwards holds for each of its rows. An amount does not: it would count twice."""
    numbers = region.numbers[data]
    for position in region.positions[:label_count] if region.grid.merges else ():
        sources = np.arange(len(data))
        for merge in region.grid.merges.values():
            if merge.left == position and merge.bottom > merge.top >= numbers[0]:
                first, end = np.searchsorted(numbers, [merge.top, merge.bottom + 1])
                sources[first:end] = first
        cells = cells.with_columns(cells[str(position)].gather(sources))
    return cells
