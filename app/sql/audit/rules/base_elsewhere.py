"""Some rows count a part whose whole stands in other rows, as postal votes do, whose voters the polling stations list.

Wrong: SELECT sum(voters) / sum(eligible) FROM stations WHERE eligible > 0. Right: the same of all rows of an area.
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.columns import Column, Role, ValueType
from app.core.remarks import Fix, Remark, warning
from app.core.table import IS_TOTAL
from app.sql.audit import fixes
from app.sql.audit.hops import is_constant
from app.sql.audit.inspection import Inspection, Source
from app.sql.audit.lineage import Origin
from app.sql.audit.total_rows import has_totals
from app.sql.statement import conjuncts

# A few rows for what could not be placed change no comparison.
_TELLING_SHARE_OF_SUM, _TELLING_SHARE_OF_ROWS = 0.1, 0.05
_NEARLY_ALL = 0.99
_FEWEST_ROWS = 10


def _without_base(source: Source, part: str, whole: str) -> pl.Series | None:
    """The rows with some of `part` and none of `whole`, if they matter, and the one is otherwise within the other."""
    parts, wholes = source.frame[part], source.frame[whole]
    is_alone = ((wholes == 0) & (parts > 0)).fill_null(False)
    if is_alone.sum() < max(2, _TELLING_SHARE_OF_ROWS * len(parts)):
        return None
    fits = (parts <= wholes).filter(wholes > 0)
    plain = parts.filter(~source.frame[IS_TOTAL].fill_null(False)) if has_totals(source) else parts
    is_a_share = fits.count() >= _FEWEST_ROWS and fits.sum() >= _NEARLY_ALL * fits.count()
    matters = float(parts.filter(is_alone).sum()) >= _TELLING_SHARE_OF_SUM * float(plain.sum())
    return is_alone if is_a_share and matters and float(parts.sum()) <= float(wholes.sum()) else None


def _is_a_count(column: Column | None) -> bool:
    return column is not None and column.role is Role.MEASURE and column.type is ValueType.INTEGER


def _count_in(query: Inspection, side: exp.Expr) -> Origin | None:
    origins = [] if is_constant(side) else query.lineage.origins(side)
    return origins[0] if len(origins) == 1 and _is_a_count(origins[0].column) else None


def _shares(query: Inspection) -> Iterator[tuple[Origin, str, str]]:
    """Each one that the query computes or reads, with the names of its part and its whole."""
    for quotient in query.lineage.find_all(exp.Div):
        above, below = _count_in(query, quotient.left), _count_in(query, quotient.right)
        if above and below and above.column and below.column and above.table == below.table:
            yield above, above.column.name, below.column.name
    # Who looks at all columns is not yet after this one.
    named = {column.name.lower() for column in query.written.find_all(exp.Column)}
    for origin in query.origins:
        if origin.column and (ratio := origin.column.ratio) and origin.column.name.lower() in named:
            yield origin, ratio.numerator, ratio.denominator


def _with_all_rows(query: Inspection, origin: Origin, is_alone: pl.Series, whole: str) -> Fix | None:
    """Without the conditions on a column that tells those rows from the others."""
    frame, select = query.sources[origin.table].frame, origin.hops[-1].select

    def tells_apart(test: exp.Expr) -> bool:
        cells = [frame[o.column.name] for o in query.lineage.origins(test) if o.column and o.table == origin.table]
        rest = frame[whole] > 0
        return any(not own.filter(is_alone).is_in(own.filter(rest).implode()).any() for own in cells)

    dropped = [tells_apart(test) for test in conjuncts(select.args.get("where"))]

    def change(written: exp.Expr) -> None:
        kept = [test for test, drops in zip(conjuncts(written.args["where"]), dropped, strict=False) if not drops]
        written.set("where", exp.Where(this=exp.and_(*kept)) if kept else None)

    is_a_sum = isinstance(origin.hops[-1].aggregate, exp.Sum) and origin.column and not origin.column.ratio
    return fixes.with_change(query, select, change) if is_a_sum and any(dropped) else None


def check(query: Inspection) -> Iterator[Remark]:
    told = set()
    for origin, part, whole in _shares(query):
        source = query.sources[origin.table]
        if (source.name, whole) in told or (is_alone := _without_base(source, part, whole)) is None:
            continue
        rows = query.rows_behind(origin)
        rows = rows.with_columns(alone=is_alone.gather(rows["row"]), base=source.frame[whole].gather(rows["row"]))
        if has_totals(source):
            rows = rows.filter(~source.frame[IS_TOTAL].fill_null(False).gather(rows["row"]))
        groups = rows.group_by("group").agg(pl.any("alone"), pl.sum("base")).filter(pl.col("base") > 0)
        # A published share of 0 for those rows adds nothing of them.
        is_published = bool(origin.column and origin.column.ratio)
        if groups.height and (is_published or 2 * groups["alone"].sum() < groups.height):
            told.add((source.name, whole))
            cells = source.frame[part]
            percent = round(100 * float(cells.filter(is_alone).sum()) / float(cells.sum()))
            remark = warning("base-elsewhere", part, whole=whole, percent=percent, count=int(is_alone.sum()))
            yield replace(remark, table=source.name, fix=_with_all_rows(query, origin, is_alone, whole))
