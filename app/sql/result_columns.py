"""What the columns of a query's result are: what they come from, or else what their names and values show."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.berlin.area_keys import area_of
from app.berlin.lor import LEVELS
from app.core.columns import Area, AreaKind, Column, Role
from app.readers.meaning.describe import describe_columns
from app.readers.parsed import Observations
from app.sql.audit.inspection import Inspection
from app.sql.audit.lineage import Origin
from app.sql.spatial.setting import for_a_reply
from app.sql.statement import function_name

_SAME_KIND = (exp.Sum, exp.Avg, exp.Median, exp.Min, exp.Max, exp.First, exp.AnyValue)


def _area_computed(node: exp.Expr, origins: Sequence[Origin]) -> Area | None:
    """bezirk_id(x), or the first digits of a LOR key."""
    if isinstance(node, exp.Func) and function_name(node) == "bezirk_id":
        return Area(AreaKind.BEZIRK)
    whole = origins[0].column.area if len(origins) == 1 and origins[0].column else None
    if not whole or not whole.edition:
        return None
    is_prefix = isinstance(node, exp.Left) or (isinstance(node, exp.Substring) and node.text("start") == "1")
    digits = (node.text("expression") or node.text("length")) if is_prefix else ""
    if digits == "2":
        return Area(AreaKind.BEZIRK)
    return Area(LEVELS[int(digits)], whole.edition) if digits.isdigit() and int(digits) in LEVELS else None


def _traced(inferred: Column, node: exp.Expr, origins: Sequence[Origin]) -> Column:
    if area := _area_computed(node, origins):
        return replace(inferred, role=Role.KEY, area=area)
    values = [origin for origin in origins if origin.is_plain]
    source = values[0].column if len(values) == 1 else None
    folds = [hop.aggregate for hop in values[0].hops if hop.aggregate] if source else []
    if not source or not all(isinstance(fold, _SAME_KIND) for fold in folds):
        return inferred
    # An alias was chosen to be read, and a factor changes the unit.
    is_unnamed = source.name.lower() in inferred.name.lower()
    is_rescaled = node.find(exp.Mul, exp.Div) is not None or node.find(exp.Column) is None
    return replace(
        source,
        name=inferred.name,
        type=inferred.type,
        label=source.label if is_unnamed else "",
        unit=inferred.unit if is_rescaled or inferred.unit else source.unit,
        is_helper=source.is_helper and inferred.name == source.name,
    )


def _with_area(column: Column, cells: pl.Series) -> Column:
    """A query may have made numbers of keys."""
    area = area_of(cells.cast(pl.String)) if cells.dtype.is_integer() and not column.area else None
    return replace(column, area=area, role=Role.KEY) if area else column


def result_columns(frame: pl.DataFrame, query: Inspection | None) -> list[Column]:
    frame = for_a_reply(frame)
    inferred = [_with_area(column, frame[column.name]) for column in describe_columns(frame, Observations())]
    if not query or len(query.outputs) != frame.width:
        return inferred
    nodes = [query.lineage.definition(output.unalias()) for output in query.lineage.outermost[0].selects]
    return [_traced(*column) for column in zip(inferred, nodes, query.outputs, strict=True)]
