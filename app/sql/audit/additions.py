"""The columns that a query adds to each other."""

from collections.abc import Iterator

from sqlglot import exp

from app.core.columns import Column
from app.sql.audit.inspection import Inspection, Source


def _terms(query: Inspection, node: exp.Expr) -> list[exp.Expr]:
    node = query.lineage.definition(node.unnest()).unnest()
    if isinstance(node, exp.Add):
        return [*_terms(query, node.left), *_terms(query, node.right)]
    return _terms(query, node.this) if isinstance(node, exp.Sum | exp.Coalesce | exp.Cast | exp.Try) else [node]


def added_columns(query: Inspection) -> Iterator[tuple[exp.Add, list[tuple[Source, Column]]]]:
    for addition in query.lineage.find_all(exp.Add):
        # What is taken away again is not counted twice.
        if not isinstance(addition.parent, exp.Add | exp.Sub):
            yield addition, list(filter(None, map(query.plain_origin, _terms(query, addition))))
