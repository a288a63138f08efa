"""A range of ages, sizes or years may be the sum of the narrower ones within it, wherever they stand."""

import math
import re

import numpy as np
import polars as pl

from app.readers.layout.region import Indices

_MOST_ROWS = 2_000
_NUMBER = r"([0-9]{1,3}(?:[ .][0-9]{3})+|[0-9]+)"
_BETWEEN = re.compile(rf"(?:von )?{_NUMBER} ?(?:[-–]|bis)(?: ?(?:unter|u\.))? ?{_NUMBER}\b")
_BELOW = re.compile(rf"(?:bis )?(?:unter|bis|weniger als) {_NUMBER}\b")
_ABOVE = re.compile(rf"(?:(?:ab|über|mehr als) {_NUMBER}\b|{_NUMBER}(?: \w+)? (?:und|u\.|oder) (?:mehr|älter|darüber))")
_UNIT = re.compile(r"(?: (?:jahren?|eur|euro|€|m²|ha))?\W*")


def _bounds(label: str) -> tuple[float, float] | None:
    text = " ".join(label.lower().split())
    for pattern in (_BETWEEN, _BELOW, _ABOVE):
        if (found := pattern.match(text)) and _UNIT.fullmatch(text, found.end()):
            numbers = [float(re.sub("[ .]", "", number)) for number in found.groups() if number]
            low, high = {_BELOW: [0, *numbers], _ABOVE: [*numbers, math.inf]}.get(pattern, numbers)
            return (low, high) if low < high else None
    return None


def narrower_ranges(labels: pl.Series, section: Indices) -> dict[int, Indices]:
    """For each row, those of its section that lie within it; narrowest first."""
    if len(labels) > _MOST_ROWS:
        return {}
    groups: dict[int, dict[int, tuple[float, float]]] = {}
    for row in np.flatnonzero(labels.str.contains("[0-9]").fill_null(False).to_numpy()).tolist():
        if bounds := _bounds(labels[row]):
            groups.setdefault(section[row], {})[row] = bounds
    found = [
        (len(parts), row, parts)
        # A range that comes again belongs to another group, which the layout does not show.
        for rows in groups.values()
        if len(set(rows.values())) == len(rows)
        for row, (low, high) in rows.items()
        if (parts := [part for part, own in rows.items() if part != row and low <= own[0] and own[1] <= high])
    ]
    return {row: np.array(parts) for _, row, parts in sorted(found)}
