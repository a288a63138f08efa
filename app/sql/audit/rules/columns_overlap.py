"""A population table has the same people by sex, by narrow and by broad bands of age, and all together. Other
tables name one column as the whole of others.

Wrong: sum(E_EU1 + E_E1U6 + E_E05_06), sum(calls_all + calls_fire). Right: columns that do not overlap.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from sqlglot import exp

from app.berlin.population import overlap
from app.core.remarks import Remark, warning
from app.core.spelling import fold
from app.sql.audit.inspection import Inspection, Source

_WORDS_FOR_A_WHOLE = {"all", "alle", "total", "gesamt", "insgesamt", "summe", "zusammen"}


def _terms(node: exp.Expr) -> list[exp.Expr]:
    node = node.unnest()
    if isinstance(node, exp.Add):
        return [*_terms(node.left), *_terms(node.right)]
    return _terms(node.this) if isinstance(node, exp.Sum | exp.Coalesce) else [node]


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


def _is_whole_of(source: Source, whole: str, part: str) -> bool:
    return _is_total_of(source, whole, part) or _is_narrowed_by(source, whole, part)


def check(query: Inspection) -> Iterator[Remark]:
    for addition in query.lineage.find_all(exp.Add):
        # What is taken away again is not counted twice.
        if isinstance(addition.parent, exp.Add | exp.Sub):
            continue
        found = filter(None, map(query.plain_origin, _terms(addition)))
        for (source, first), (other, second) in combinations(found, 2):
            if source is other and overlap(first.name, second.name):
                yield replace(warning("people-counted-twice", first.name, second.name), table=source.name)
                break
            names = first.name, second.name
            if source is other and any(_is_whole_of(source, *pair) for pair in (names, names[::-1])):
                yield replace(warning("whole-added-to-part", *names), table=source.name)
                break
