"""A population table has the same people by sex, by narrow and by broad bands of age, and all together.

Wrong: sum(E_EU1 + E_E1U6 + E_E05_06). Right: bands that do not overlap.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from sqlglot import exp

from app.berlin.population import overlap
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Inspection


def _terms(node: exp.Expr) -> list[exp.Expr]:
    node = node.unnest()
    if isinstance(node, exp.Add):
        return [*_terms(node.left), *_terms(node.right)]
    return _terms(node.this) if isinstance(node, exp.Sum | exp.Coalesce) else [node]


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
