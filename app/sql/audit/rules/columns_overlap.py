"""A population table has the same people by sex, by narrow and by broad bands of age, and all together. Other
tables name one column as the whole of others.

Wrong: sum(E_EU1 + E_E1U6 + E_E05_06), sum(calls_all + calls_fire). Right: columns that do not overlap.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from app.berlin.population import overlap
from app.core.columns import ValueType
from app.core.remarks import Remark, warning
from app.core.spelling import fold
from app.readers.meaning.words import plain_words
from app.sql.audit.additions import added_columns
from app.sql.audit.inspection import Inspection, Source

_WORDS_FOR_A_WHOLE = {"all", "alle", "total", "gesamt", "insgesamt", "summe", "zusammen"}
_MARKS_A_PART = re.compile(r"\b(?:darunter|davon|dar\.|dav\.)")
_NEGATES = re.compile(r"^(?:nicht|ohne|un)$")
# A Hochschule is no kind of Schule, nor a Beifahrer of Fahrer.
_SHORTEST_KIND = 6


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(name)))


def _is_never_less(source: Source, larger: str, smaller: str) -> bool:
    cells = source.frame[larger], source.frame[smaller]
    return all(one.dtype.is_numeric() for one in cells) and bool((cells[0] >= cells[1]).all())


def _is_total_of(source: Source, total: str, part: str) -> bool:
    """By their names, and by every row."""
    own, others = _words(total), _words(part)
    is_named_so = own & _WORDS_FOR_A_WHOLE and not others & _WORDS_FOR_A_WHOLE and own - _WORDS_FOR_A_WHOLE <= others
    return bool(is_named_so) and _is_never_less(source, total, part)


def _is_narrowed_by(source: Source, wide: str, narrow: str) -> bool:
    """The names leave it open: "calls_ems_critical" is within "calls_ems", but "Miete Garage" comes on top of "Miete".

    So it takes a total that the two exceed together.
    """
    if not _words(wide) < _words(narrow) or not _is_never_less(source, wide, narrow):
        return False
    frame = source.frame
    totals = (name for name in frame.columns if _is_total_of(source, name, wide))
    return any((frame[wide] + frame[narrow] > frame[total]).any() for total in totals)


def _depth(name: str) -> int:
    return len(_MARKS_A_PART.findall(fold(name)))


def _is_listed_under(source: Source, whole: str, part: str) -> bool:
    """ "darunter Polen" is a part of the nearest column before it that is not itself marked so."""
    before = source.frame.columns[: source.frame.columns.index(part)]
    nearest = next((name for name in reversed(before) if _depth(name) < _depth(part)), None)
    return whole == nearest and _is_never_less(source, whole, part)


def _is_a_kind_of(source: Source, whole: str, part: str) -> bool:
    """By German compounds: "Fahrraddiebstahl" of "Diebstahl insgesamt", and "Straßenraub" of the "Raub" before it."""
    own, others = (plain_words(name).split() for name in (whole, part))
    subjects = [word for word in own if word not in _WORDS_FOR_A_WHOLE]
    if not subjects or _WORDS_FOR_A_WHOLE & set(others) or not _is_never_less(source, whole, part):
        return False
    subject = re.sub(r"(?<=\w{5})e?n?$", "", "".join(subjects))
    heads = [word.partition(subject)[0] for word in re.findall(r"\w+", " ".join(others)) if subject in word]
    heads += [""] if subject in "".join(others) and not heads else []
    if not heads or any(_NEGATES.search(one) for one in (*heads, *others)):
        return False
    if len(subjects) < len(own):
        return True
    names = source.frame.columns
    are_counts = all((c := source.info.column(n)) and c.type is ValueType.INTEGER and not c.unit for n in (whole, part))
    is_next = names.index(part) == names.index(whole) + 1
    return are_counts and is_next and max(map(len, heads)) >= _SHORTEST_KIND


def _is_whole_of(source: Source, whole: str, part: str) -> bool:
    return any(test(source, whole, part) for test in (_is_total_of, _is_narrowed_by, _is_listed_under, _is_a_kind_of))


def check(query: Inspection) -> Iterator[Remark]:
    for _, found in added_columns(query):
        for (source, first), (other, second) in combinations(found, 2):
            if source is other and overlap(first.name, second.name):
                yield replace(warning("people-counted-twice", first.name, second.name), table=source.name)
                break
            names = first.name, second.name
            if (
                source is other
                and first != second
                and any(_is_whole_of(source, *pair) for pair in (names, names[::-1]))
            ):
                yield replace(warning("whole-added-to-part", *names), table=source.name)
                break
