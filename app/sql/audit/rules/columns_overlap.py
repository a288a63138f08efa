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
_BESIDES = re.compile(
    r"sonst|ander|weiter|ubrig|zusatz|nicht|nachtrag|vorjahr|rest|other|extra|additional|non$|not$|neu|new"
)
_FEWEST_ROWS = 20


def _terms(node: exp.Expr) -> list[exp.Expr]:
    node = node.unnest()
    if isinstance(node, exp.Add):
        return [*_terms(node.left), *_terms(node.right)]
    return _terms(node.this) if isinstance(node, exp.Sum | exp.Coalesce) else [node]


def _is_whole_of(source: Source, whole: str, part: str) -> bool:
    """By their names, and by every row."""
    own, others = (set(re.findall(r"[^\W_]+", fold(name))) for name in (whole, part))
    is_named_so = own & _WORDS_FOR_A_WHOLE and not others & _WORDS_FOR_A_WHOLE and own - _WORDS_FOR_A_WHOLE <= others
    # "calls_ems_critical" narrows "calls_ems" down, but "Kosten sonstige" comes on top of "Kosten".
    added = {word for word in others - own if not word.isdigit()}
    narrows = own < others and added and not any(map(_BESIDES.match, added)) and source.frame.height >= _FEWEST_ROWS
    is_named_so = is_named_so or (narrows and not added & _WORDS_FOR_A_WHOLE)
    cells = source.frame[whole], source.frame[part]
    return bool(is_named_so and all(one.dtype.is_numeric() for one in cells) and (cells[0] >= cells[1]).all())


def check(query: Inspection) -> Iterator[Remark]:
    for addition in query.lineage.tree.find_all(exp.Add):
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
