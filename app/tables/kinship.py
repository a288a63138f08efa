"""Which tables of a file hold the same kind of data, so that one of them may be only a part of it."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from rapidfuzz.distance import Postfix, Prefix

from app.berlin.area_levels import level_named
from app.berlin.districts import district_id
from app.core.messages import Message
from app.core.spelling import fold, squash
from app.core.table import Sibling, TableInfo
from app.readers.choice import is_front_matter
from app.readers.meaning.additivity import statistic_named

_SHARED_LETTERS = 6
_KINDS = re.compile(r"erststimm|zweitstimm|einnahme|ausgaben")
# Two small tables can have the same size by chance.
_FEWEST_ROWS, _FEWEST_COLUMNS, _ROWS_THAT_SUFFICE = 20, 4, 200
_FEWEST_ROWS_IF_ALL_AGREE = 6


def _shape(sibling: Sibling) -> tuple[object, object]:
    size = sibling.size
    return (size["rows"], size["width"]) if isinstance(size, Message) and size.code == "size-of-grid" else (None, None)


def _are_named_alike(one: str, other: str) -> bool:
    """Fallzahlen_2023 and Fallzahlen_2024, Erststimme and Zweitstimme, or two districts."""
    a, b = (PurePosixPath(name) for name in (one, other))
    if a.suffix[1:].isalpha() and a.suffix.lower() != b.suffix.lower():
        return False
    if district_id(a.stem) and district_id(b.stem) and not a.stem.isdigit():
        return True
    first, second = (re.sub(r"(19|20)\d\d", "", squash(path.stem)) for path in (a, b))
    shared = max(Prefix.similarity(first, second), Postfix.similarity(first, second))
    is_numbered = re.fullmatch(r"(tab|tabelle|table|blatt|sheet|seite|block)\w{0,4}", first)
    return first == second or (not is_numbered and shared >= max(_SHARED_LETTERS, min(len(first), len(second)) / 2))


def _are_shaped_alike(one: Sibling, other: Sibling) -> bool:
    (rows, width), (other_rows, other_width) = _shape(one), _shape(other)
    if not isinstance(rows, int) or not isinstance(width, int):
        return False
    return (
        rows >= _FEWEST_ROWS
        and width >= _FEWEST_COLUMNS
        and rows == other_rows
        and (rows >= _ROWS_THAT_SUFFICE or width == other_width)
    )


def _of_the_very_same_size(own: Sibling, others: list[Sibling]) -> list[Sibling]:
    """That all of three or more small tables agree is no chance."""
    rows, _ = shape = _shape(own)
    are_all_alike = len(others) >= 2 and all(_shape(other) == shape for other in others)
    return others if are_all_alike and isinstance(rows, int) and rows >= _FEWEST_ROWS_IF_ALL_AGREE else []


def tables_of_its_kind(info: TableInfo) -> list[str]:
    own = next((sibling for sibling in info.siblings if sibling.name == info.name), None)
    if not own:
        return []
    others = [sibling for sibling in info.siblings if sibling is not own and not is_front_matter(sibling.name)]
    small = _of_the_very_same_size(own, others)
    return [s.name for s in others if s in small or _are_named_alike(own.name, s.name) or _are_shaped_alike(own, s)]


def tables_with_data(info: TableInfo) -> list[str]:
    """All the layers of a service; all the tables of a file but covers, legends and empty sheets."""
    filled = [s.name for s in info.siblings if not (isinstance(s.size, Message) and s.size.code == "size-empty")]
    return [name for name in filled if info.format == "WFS" or not is_front_matter(name)] or [info.name]


def _what_it_counts(name: str) -> tuple[object, ...]:
    kind = _KINDS.search(fold(name))
    return level_named(name), statistic_named(name.replace("_", " ")), kind and kind[0]


def may_be_stacked(names: Iterable[str]) -> bool:
    """Not if their names show that they count the same things again, or things that do not add up."""
    return len(set(map(_what_it_counts, names))) == 1
