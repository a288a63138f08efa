"""Makes one name for each column of the labels that a header stacks above it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise, starmap

from app.readers import vocabulary
from app.readers.layout import value_labels
from app.readers.layout.region import Row

_MOST_COLUMNS = 0.6

Labels = list[list[str]]
"""For each column, from the top."""


def _spread(row: Row, can_go_on: Sequence[bool], group_starts: Collection[int]) -> list[str | None]:
    """A merged cell labels the columns that it covers. Another goes on over the empty neighbours that can take it."""
    spread: list[str | None] = []
    source = None
    for at, cell in enumerate(row.cells):
        if cell or at in group_starts:
            source = at if cell else source if source in row.reach else None
        is_reached = source is not None and (
            at <= row.reach[source] if source in row.reach else can_go_on[source] and can_go_on[at]
        )
        spread.append(row.cells[source] if source is not None and is_reached else cell)
    return spread


def _uncentred(row: Row, below: Row) -> Row:
    """Labels that stand over the middle of like groups of columns, moved to where the groups start."""
    names = [below.cells[at] for at in below.filled]
    starts = [at for at in below.filled if names.count(below.cells[at]) == len(row.filled)]
    starts = [at for at in starts if below.cells[at] == below.cells[starts[0]]]
    ends = [*starts[1:], len(row.cells)]
    if row.reach or len(starts) < 2 or not all(a <= at < b for a, at, b in zip(starts, row.filled, ends, strict=True)):
        return row
    places = dict(zip(starts, row.filled, strict=True))
    cells = [row.cells[places[at]] if at in places else None for at in range(len(row.cells))]
    return replace(row, cells=cells, kinds=[row.kinds[places[at]] if at in places else 0 for at in range(len(cells))])


def _stacked(rows: Sequence[Row], guesses_reach: bool, spreads_units: bool = False) -> Labels:
    """Without a merge, a label is guessed to reach over the columns that have one below it, within its own group."""
    width = len(rows[0].cells)
    labels: Labels = [[] for _ in range(width)]
    group_starts: set[int] = set()
    for level, row in enumerate(rows):
        if spreads_units and level > 1 and _gives_all_units(row, rows[:level]):
            cells = _spread(row, [bool(parts) for parts in labels], ())
        else:
            has_child = [guesses_reach and any(lower.cells[at] for lower in rows[level + 1 :]) for at in range(width)]
            cells = _spread(row, has_child, group_starts)
        for parts, cell in zip(labels, cells, strict=True):
            if cell and cell not in parts[-1:] and not (level and cell in vocabulary.PLACEHOLDERS):
                parts.append(cell)
        group_starts.update(row.filled, (end + 1 for end in row.reach.values()))
    return labels


def _gives_all_units(row: Row, above: Sequence[Row]) -> bool:
    """Units that start with the first column of figures, as a sheet's merged ones do when it is saved as text."""
    first_figure = min((label.filled[0] for label in above[1:]), default=0)
    is_units = all(value_labels.is_unit(row.cells[at] or "") for at in row.filled)
    return is_units and not row.reach and row.filled[0] <= first_figure


def _joined(labels: Labels) -> list[str]:
    names = [" ".join(parts) for parts in labels]
    for at, name in enumerate(names):
        # One merged cell that names its columns line by line.
        lines = name.splitlines()
        following = names[at + 1 : at + len(lines)]
        if len(lines) > 2 and len(following) == len(lines) - 1 and set(following) <= {"", name}:
            names[at : at + len(lines)] = lines
    return names


def _count(labels: Labels) -> int:
    return len({tuple(parts) for parts in labels if parts})


def _labels(rows: Sequence[Row]) -> Labels:
    """Where the author merged cells, the others are taken as they stand, unless that leaves columns alike."""
    if not any(row.reach for row in rows):
        rows = [*starmap(_uncentred, pairwise(rows)), rows[-1]]
        return _stacked(rows, guesses_reach=True, spreads_units=True)
    shown, guessed = _stacked(rows, guesses_reach=False), _stacked(rows, guesses_reach=True)
    return shown if _count(shown) >= _count(guessed) else guessed


def count_names(rows: Sequence[Row]) -> int:
    """How many columns these rows tell apart."""
    return _count(_labels(rows))


def _only_numbers_the_columns(row: Row, rows: Sequence[Row]) -> bool:
    """Unlike the 1, 2, 3 under "Haushalte mit … Personen", which tell a few columns apart."""
    if not value_labels.numbers_the_columns(row):
        return False
    is_needed = count_names([other for other in rows if other is not row]) < count_names(rows)
    return not is_needed or len(row.values) > _MOST_COLUMNS * sum(map(bool, _labels(rows)))


def without_column_numbers(rows: Sequence[Row]) -> list[Row]:
    """They stay if they are all that tells the columns apart, as the days of a month are."""
    others = [row for level, row in enumerate(rows) if not (level and _only_numbers_the_columns(row, rows))]
    return others if 2 * count_names(others) > count_names(rows) else list(rows)


def column_names(rows: Sequence[Row], label_columns: Collection[int]) -> list[str]:
    """Of the columns of labels that share one merged cell, the first takes its name."""
    names = _joined(_labels(rows))
    return [
        "" if at in label_columns and at and name == names[at - 1] and not any(row.cells[at] for row in rows) else name
        for at, name in enumerate(names)
    ]


def column_units(rows: Sequence[Row]) -> list[str]:
    """What a row of units says of each column. A count has no unit."""

    def unit(parts: list[str]) -> str:
        found = next((part for part in reversed(parts[1:]) if value_labels.is_unit(part)), "")
        bare = re.sub(r"^in ", "", " ".join(found.split()).strip("()[]"), flags=re.I)
        return "" if bare.lower() == "anzahl" or not value_labels.is_unit(bare) else {"Prozent": "%"}.get(bare, bare)

    return list(map(unit, _labels(rows)))


def tidy_label(name: str) -> str:
    """For people: without the hyphens of line breaks."""
    joined = re.sub(r"(?<=[a-zäöüß])-\s+(?=[a-zäöüß])(?!und\b|oder\b|bzw\b|u\.|sowie\b)", "", name)
    return " ".join(re.sub(r"(?<=[a-zäöüß])-\n(?=[A-ZÄÖÜ])", "-", joined).split())


def names_without_merges(rows: Sequence[Row]) -> list[list[str]]:
    """What the first release may have called the columns. It saw no merged ranges, and so at times not every row."""
    plain = [replace(row, reach={}) for row in rows]
    fullest = max(range(len(plain)), key=lambda level: len(plain[level].words))
    is_doubtful = [bool(row.values) or len(row.filled) == 1 or value_labels.is_unit(row.first) for row in plain]
    ends = {len(plain), *(level for level in range(1, len(plain)) if is_doubtful[level])}
    parts = {(start, end) for end in ends for start in range(min(fullest + 1, end))}
    return [_joined(_stacked(plain[start:end], guesses_reach=True)) for start, end in sorted(parts)]
