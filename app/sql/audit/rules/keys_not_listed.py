"""IN and EXISTS also drop the rows whose key the list that they look into does not have at all.

Wrong: SELECT sum(cost) FROM works WHERE school IN (SELECT id FROM schools), taken for all works. Right: a LEFT JOIN.
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.messages import listed, sentences
from app.core.remarks import Remark, warning
from app.core.table import IS_TOTAL
from app.sql.audit.inspection import Inspection, Source
from app.sql.audit.probes import standalone
from app.sql.audit.semi_joins import compared_keys
from app.sql.audit.total_rows import has_totals
from app.sql.statement import conjuncts

# A list that lacks more is a selection, and leaving the others out is its purpose.
_MOST_LOST = 0.3
_FEWEST_LISTED = 8


def _is_within(key: exp.Expr, outer: exp.Expr) -> bool:
    return any(node is key for node in outer.walk())


def _asked_keys(query: Inspection, key: exp.Expr, source: Source) -> pl.Series | None:
    """Of the rows that pass the other conditions. None unless each row of one table must meet the test."""
    for select in query.lineage.selects:
        tests, clause = conjuncts(select.args.get("where")), select.args.get("from_")
        is_its_table = clause and not select.args.get("joins") and clause.this.alias_or_name == key.text("table")
        if not is_its_table or not any(isinstance(t, exp.In | exp.Exists) and _is_within(key, t) for t in tests):
            continue
        others = [test for test in tests if not _is_within(key, test)]
        others += [exp.not_(exp.column(IS_TOTAL, key.text("table")))] if has_totals(source) else []
        asked = exp.select(key.copy()).from_(select.args["from_"].this.copy()).where(*others)
        return pl.DataFrame(query.session.sql(standalone(select, asked.sql(dialect="duckdb")))).to_series().drop_nulls()
    return None


def _refers_to(cells: pl.Series, listed_keys: pl.Series) -> bool:
    """Many rows refer to one of a list. Of two lists, one asks which are in both."""
    is_a_list = len(listed_keys) >= _FEWEST_LISTED and listed_keys.is_unique().all()
    return bool(is_a_list and cells.dtype == listed_keys.dtype and not cells.is_unique().all())


def check(query: Inspection) -> Iterator[Remark]:
    for outer, inner in compared_keys(query):
        asking, listing = query.plain_origin(outer), query.plain_origin(inner)
        if not asking or not listing or asking[0] is listing[0] or not isinstance(outer, exp.Column):
            continue
        (own, column), (other, partner) = asking, listing
        listed_keys = other.frame[partner.name].drop_nulls()
        if not _refers_to(own.frame[column.name].drop_nulls(), listed_keys):
            continue
        if (keys := _asked_keys(query, outer, own)) is None:
            continue
        lost = keys.filter(~keys.is_in(listed_keys.implode()))
        if 0 < len(lost) <= _MOST_LOST * len(keys):
            yield warning(
                "keys-without-partner",
                lost=lost.n_unique(),
                count=keys.n_unique(),
                own=own.name,
                keys=column.name,
                other=other.name,
                examples=listed(lost.unique().sort().head(4).cast(pl.String)),
                fate="dropped",
                cause=sentences(),
            )
