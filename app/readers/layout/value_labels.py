"""Numbers that name columns: years, ages, days, column numbers and the unit "1 000"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from app.readers import vocabulary
from app.readers.layout.region import Row

# Of ages, days or the bounds of classes. Larger numbers that ascend are data.
_HIGHEST_START = 100
_PERIOD = re.compile(rf"{vocabulary.YEAR}{vocabulary.NOTE_MARK}?|{vocabulary.LOOKS_LIKE_DATE}")


def is_unit(text: str) -> bool:
    return bool(re.match(vocabulary.UNIT_LABEL, " ".join(text.split())))


def says_what_is_measured(text: str) -> bool:
    return is_unit(text) or bool(re.search(vocabulary.DERIVED_LABEL, text))


def is_row_of_units(row: Row, value_columns: Sequence[int]) -> bool:
    """A bare "1000" is a unit only where no label makes it a row's value."""
    cells = [cell for at in value_columns if at > 0 and (cell := row.cells[at])]
    has_words = any(not cell.replace(" ", "").replace(".", "").isdecimal() for cell in cells)
    is_unlabelled = not row.cells[0]
    has_no_amount = not any(at in row.values for at in value_columns)
    is_scale = is_unlabelled or has_no_amount or (has_words and any(at in row.words for at in value_columns))
    return bool(cells) and all(map(is_unit, cells)) and is_scale


def is_heading_with_unit(row: Row) -> bool:
    """ "Umsatz", and "1 000 EUR" merged across the figures."""
    return (
        len(row.filled) == 2
        and 0 in row.words
        and row.filled[1] in row.reach
        and is_unit(row.cells[row.filled[1]] or "")
    )


def is_period(text: str) -> bool:
    return bool(_PERIOD.fullmatch(text))


def are_periods(values: dict[int, str], below: Sequence[Row]) -> bool:
    """Years or dates above a column that holds something else."""

    def stands_out(at: int) -> bool:
        cells = [cell for row in below if (cell := row.cells[at])]
        return bool(cells) and 2 * sum(map(is_period, cells)) < len(cells)

    return all(map(is_period, values.values())) and any(map(stands_out, values))


def _whole_numbers(values: dict[int, str]) -> list[int]:
    """Empty unless all are. A day may have its dot."""
    digits = [cell.removesuffix(".") for cell in values.values()]
    return list(map(int, digits)) if all(re.fullmatch("[0-9]{1,9}", cell) for cell in digits) else []


def ascend(values: dict[int, str]) -> bool:
    """As 0, 1, 20, 65 do, or 1, 2, 1, 2 under two groups."""
    numbers = _whole_numbers(values)
    cycle = list(dict.fromkeys(numbers))
    repeats = len(numbers) // max(1, len(cycle))
    are_labels = len(numbers) > 2 and len(cycle) > 1 and min(numbers) <= _HIGHEST_START
    return are_labels and cycle == sorted(cycle) and numbers == cycle * repeats


def ascend_evenly(values: dict[int, str]) -> bool:
    return ascend(values) and len({b - a for a, b in pairwise(sorted(set(_whole_numbers(values))))}) == 1


def numbers_the_columns(row: Row) -> bool:
    """The 1, 2, 3 under the header of an official table, whose labels may be given letters."""
    numbers = _whole_numbers({at: cell.strip("()") for at, cell in row.values.items()})
    has_only_letters = all(len(word) == 1 or word.lower().startswith("sp") for word in row.words.values())
    counts_up = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return counts_up and has_only_letters and (numbers[0] == 1 or len(numbers) > 3) and numbers[0] < 100
