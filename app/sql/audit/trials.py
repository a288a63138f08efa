"""Runs a probe, and so learns which rows of a table are behind each row of a query."""

from collections.abc import Sequence

import polars as pl
from sqlglot import exp

from app.sql.audit.lineage import Lineage, Origin
from app.sql.audit.probes import ROWS, Probe, lists_every_row, numbered
from app.sql.engine import Session

_MOST_PAIRS = 3_000_000


class TooManyRows(Exception):
    """A join gives more rows than are worth tracing."""


def traced_rows(
    session: Session,
    lineage: Lineage,
    frame: pl.DataFrame,
    origin: Origin,
    partition: Sequence[exp.Expr] | None,
    takes_all: bool,
    keeps_limit: bool,
) -> pl.DataFrame:
    """Pairs of a `group` and a `row` of `frame`, which is the origin's table."""
    if partition is None and not keeps_limit and lists_every_row(origin.hops):
        each = pl.int_range(frame.height, dtype=pl.UInt32)
        return pl.select(group=each.cast(pl.Int64) + 1, row=each)
    probe, top = Probe(lineage, origin.hops, origin.table, takes_all), origin.hops[0].select
    own = (column for column in top.find_all(exp.Column) if column.parent_select is top)
    if outer := {column.table for column in own if lineage.is_correlated(column)}:
        probe.decorrelate(outer)
    read = probe.columns_read()
    # The engine takes the longer to bind a table, the more columns it has.
    names = [name for name in frame.columns if read is None or name.lower() in read]
    session.register(numbered(origin.table), frame.with_row_index(ROWS)[[ROWS, *names]])
    pairs = session.numbers(f"{probe.sql(partition, keeps_limit)} LIMIT {_MOST_PAIRS}")
    if pairs.height == _MOST_PAIRS:
        raise TooManyRows
    return pairs
