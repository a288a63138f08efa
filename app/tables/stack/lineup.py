"""Which columns of several tables are the same column. Without evidence they stay apart."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import OSA

from app.core.columns import Column, Role, ValueType
from app.core.messages import Message
from app.core.spelling import fold
from app.tables.stack.pieces import Slab

_SPELLED_SIGNS = {"€": "eur", "euro": "eur", "prozent": "%"}
_SHORTEST_MISSPELT, _SHORTEST_STEM = 7, 5
_SHAPEFILE_NAME_LENGTH = 10
# Two columns of "ja" and "nein" have the same values, and may say anything.
_FEWEST_TELLING_VALUES, _SHARED_VALUES = 8, 0.8


@dataclass
class Line:
    """One column of the stack."""

    members: list[tuple[Slab, Column]] = field(default_factory=list)
    """Newest first."""
    in_place_of: "Line | None" = None
    """A newer column that has its position, but may mean something else."""

    @property
    def name(self) -> str:
        return self.members[0][1].name

    @property
    def numbers(self) -> set[int]:
        return {slab.number for slab, _ in self.members}


def _digits(name: str) -> tuple[int, ...]:
    return tuple(int(run) for run in re.findall(r"[0-9]{1,20}", name))


def _words(name: str) -> list[str]:
    return [_SPELLED_SIGNS.get(word, word) for word in re.findall(r"[^\W\d_]+|[%€<>≤≥+]", fold(name))]


def _exact(_slab: Slab, column: Column) -> Hashable:
    return column.name.lower()


def _spelling(_slab: Slab, column: Column) -> Hashable:
    """But for case, umlauts, spaces and punctuation."""
    return "".join(_words(re.sub("[0-9]+", "n", column.name))), _digits(column.name)


def _known_code(_slab: Slab, column: Column) -> Hashable:
    """E_U1 and E_EU1 are both known to be the residents under one."""
    return column.label if isinstance(column.label, Message) else None


def _but_for_its_year(slab: Slab, column: Column) -> Hashable:
    """ew2018 in the edition of 2018, and ew2019 in that of 2019."""
    year = str(slab.place.years[0]) if len(slab.place.years) == 1 else ""
    return column.name.lower().replace(year, "\0") if year and year in column.name else None


def has_its_year(slab: Slab, column: Column) -> bool:
    return _but_for_its_year(slab, column) is not None


_KEYS: tuple[Callable[[Slab, Column], Hashable], ...] = (_exact, _spelling, _known_code, _but_for_its_year)


def _are_of_a_kind(one: Column, other: Column) -> bool:
    have_one_type = one.type is other.type or (one.type.is_numeric and other.type.is_numeric)
    meanings = {(column.role, column.statistic, column.area and column.area.kind) for column in (one, other)}
    return have_one_type and len(meanings) == 1


def _is_slip_or_cut(one: str, other: str) -> bool:
    """Einwohner and Einwohnr, Anlage and Anlagen; but not Schüler and Schülerin, or E_EM and E_EW."""
    short, long = sorted((one, other), key=len)
    if long.startswith(short):
        ending = long.removeprefix(short)
        return not ending or (len(short) >= _SHORTEST_STEM and ending in ("e", "n", "en", "s"))
    is_inside = short[:2] == long[:2] and short[-1] == long[-1]
    # Another letter makes another word: Ausgaben, Aufgaben.
    is_dropped_or_swapped = len(short) < len(long) or sorted(short) == sorted(long)
    return len(short) >= _SHORTEST_MISSPELT and is_inside and is_dropped_or_swapped and OSA.distance(one, other) == 1


def _are_named_alike(one: Column, other: Column) -> bool:
    if _digits(one.name) != _digits(other.name):
        return False
    if one.label and one.label == other.label:
        return True
    words, other_words = _words(one.name), _words(other.name)
    return len(words) == len(other_words) and all(map(_is_slip_or_cut, words, other_words))


def _is_cut_by_a_shapefile(one: tuple[Slab, Column], other: tuple[Slab, Column]) -> bool:
    (slab, short), (_, long) = sorted((one, other), key=lambda member: len(member[1].name))
    is_cut = slab.piece.info.format == "SHP" and len(short.name) == _SHAPEFILE_NAME_LENGTH
    return is_cut and long.name.lower().startswith(short.name.lower()) and _digits(short.name) == _digits(long.name)


def _hold_the_same(one: tuple[Slab, Column], other: tuple[Slab, Column]) -> bool:
    """Keys of one kind of area, or many of the same names."""
    column = one[1]
    if column.type is not ValueType.TEXT or column.role not in (Role.KEY, Role.CATEGORY):
        return False
    if column.area and column.area.edition:
        return True
    values, others = (set(slab.frame[own.name].drop_nulls().unique()) for slab, own in (one, other))
    return len(values & others) >= max(_FEWEST_TELLING_VALUES, _SHARED_VALUES * len(values | others))


class _Lineup:
    def __init__(self, slabs: Sequence[Slab]) -> None:
        self.lines: list[Line] = []
        self._line_of: dict[tuple[int, str], Line] = {}
        self._tables_with: dict[str, set[int]] = {}
        for slab in slabs:
            for column in slab.columns:
                self._tables_with.setdefault(column.name.lower(), set()).add(slab.number)
        for newer, slab in zip([None, *slabs], slabs, strict=False):
            self._add(slab, newer)

    def _add(self, slab: Slab, newer: Slab | None) -> None:
        for key in _KEYS:
            self._match_by(key, slab)
        rivals = dict(self._match_by_position(slab, newer)) if newer else {}
        for column in self._unplaced(slab):
            self.lines.append(Line(in_place_of=rivals.get(column.name)))
            self._join(self.lines[-1], slab, column)

    def _unplaced(self, slab: Slab) -> list[Column]:
        return [column for column in slab.columns if (slab.number, column.name) not in self._line_of]

    def _join(self, line: Line, slab: Slab, column: Column) -> None:
        line.members.append((slab, column))
        self._line_of[slab.number, column.name] = line

    def _may_be_renamed(self, line: Line, column: Column) -> bool:
        """Two names that any one table has side by side are two columns."""
        tables = self._tables_with[column.name.lower()]
        return not any(tables & self._tables_with[member.name.lower()] for _, member in line.members)

    def _match_by(self, key: Callable[[Slab, Column], Hashable], slab: Slab) -> None:
        if not (unplaced := self._unplaced(slab)):
            return
        lines: dict[Hashable, list[Line]] = {}
        for line in (line for line in self.lines if line.members[-1][0] is not slab):
            for known in {key(*member) for member in line.members} - {None}:
                lines.setdefault(known, []).append(line)
        claims = Counter(key(slab, column) for column in unplaced)
        for column in unplaced:
            found = lines.get(own := key(slab, column), [])
            is_clear = len(found) == claims[own] == 1 and found[0].members[-1][0] is not slab
            if is_clear and (key in (_exact, _but_for_its_year) or self._may_be_renamed(found[0], column)):
                self._join(found[0], slab, column)

    def _match_by_position(self, slab: Slab, newer: Slab) -> Iterator[tuple[str, Line]]:
        """Yields the names that have the position and kind of a newer column, and nothing else in common with it."""
        positions = {id(self._line_of[newer.number, column.name]): at for at, column in enumerate(newer.columns)}
        at = -1
        for column in slab.columns:
            if placed := self._line_of.get((slab.number, column.name)):
                at = positions.get(id(placed), at)
                continue
            if at + 1 == len(newer.columns):
                continue
            other = newer.columns[at + 1]
            line = self._line_of[newer.number, other.name]
            if slab.number in line.numbers:
                continue
            at += 1
            if not _are_of_a_kind(column, other) or not self._may_be_renamed(line, column):
                continue
            pair = (slab, column), (newer, other)
            if _are_named_alike(column, other) or _is_cut_by_a_shapefile(*pair) or _hold_the_same(*pair):
                self._join(line, slab, column)
            else:
                yield column.name, line


def line_up(slabs: Sequence[Slab]) -> list[Line]:
    """The slabs come newest first, and the newest gives the columns their order."""
    return _Lineup(slabs).lines
