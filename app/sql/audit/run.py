"""Runs the rules on a query. Whatever goes wrong on the way is said, and never costs the answer."""

import logging
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from app.core.remarks import Remark, concerning, warning
from app.sql.audit.inspection import Inspection, Source, Use
from app.sql.audit.pivots import without_pivots
from app.sql.audit.plain_forms import has_nested_joins, make_plain
from app.sql.audit.row_remarks import bears_on_its_rows
from app.sql.audit.rules import (
    areas_merged,
    areas_without_rows,
    axes_swapped,
    base_elsewhere,
    base_without_cases,
    beyond_the_data,
    block_of_rates,
    buffers_overlap,
    code_summed,
    columns_overlap,
    crosswalk_misused,
    days_missing,
    days_without_rows,
    distance_in_degrees,
    distinct_summed,
    editions_joined_by_name,
    empty_cells_spread,
    join_repeats_rows,
    join_without_condition,
    joined_by_farness,
    keys_never_match,
    keys_not_listed,
    keys_without_partner,
    kinds_mixed,
    months_missing,
    months_uneven,
    names_summed,
    not_in_null,
    nulls_not_unequal,
    or_unbracketed,
    parts_repeated,
    pattern_minds_case,
    period_incomplete,
    point_for_shape,
    positions_misplaced,
    quotient_aggregated,
    quotient_of_other_rows,
    range_reversed,
    rate_aggregated,
    rates_drawn_as_parts,
    season_averaged,
    shape_has_no_inside,
    shapes_across_borders,
    shapes_partly_inside,
    slices_ranked,
    spellings_split,
    station_silent,
    stock_over_columns,
    stock_over_time,
    tally_rows_counted,
    text_ranked,
    totals_aggregated,
    totals_ranked,
    value_misspelled,
    values_suppressed,
)
from app.sql.audit.stack_remarks import bearing_on
from app.sql.engine import Session

log = logging.getLogger(__name__)
# Those that make a number wholly wrong come first.
RULES: tuple[Callable[[Inspection], Iterable[Remark]], ...] = tuple(
    rule.check
    for rule in (
        or_unbracketed,
        totals_aggregated,
        totals_ranked,
        parts_repeated,
        crosswalk_misused,
        joined_by_farness,
        join_repeats_rows,
        join_without_condition,
        base_without_cases,
        distinct_summed,
        kinds_mixed,
        rate_aggregated,
        block_of_rates,
        quotient_aggregated,
        base_elsewhere,
        quotient_of_other_rows,
        rates_drawn_as_parts,
        code_summed,
        tally_rows_counted,
        names_summed,
        slices_ranked,
        stock_over_time,
        stock_over_columns,
        columns_overlap,
        empty_cells_spread,
        areas_merged,
        spellings_split,
        value_misspelled,
        pattern_minds_case,
        not_in_null,
        nulls_not_unequal,
        range_reversed,
        text_ranked,
        axes_swapped,
        distance_in_degrees,
        shape_has_no_inside,
        point_for_shape,
        shapes_across_borders,
        shapes_partly_inside,
        buffers_overlap,
        editions_joined_by_name,
        keys_never_match,
        keys_not_listed,
        keys_without_partner,
        areas_without_rows,
        days_without_rows,
        beyond_the_data,
        period_incomplete,
        season_averaged,
        months_missing,
        days_missing,
        station_silent,
        months_uneven,
        values_suppressed,
        positions_misplaced,
    )
)


@dataclass(frozen=True)
class Audit:
    remarks: list[Remark]
    inspection: Inspection | None
    """None for a query whose columns cannot be traced."""


def _inspected(session: Session, tree: exp.Expr, sources: Mapping[str, Source], use: Use) -> Inspection | None:
    try:
        make_plain(session, tree)
        return Inspection(session, without_pivots(session, tree), sources, use)
    except Exception:
        log.debug("A query could not be traced", exc_info=True)
        return None


def _table_remarks(tree: exp.Expr, source: Source, inspection: Inspection | None) -> list[Remark]:
    """What bears on numbers, of the table as a whole and of the columns that the query uses."""
    is_traced = inspection is not None and not tree.find(exp.Columns)
    used = inspection.used_columns(source.name) if inspection and is_traced else set(source.info.names)
    # A remark that advises filtering `by` a column is heeded by a query that names it.
    named = {column.name.lower() for column in tree.find_all(exp.Column)}
    remarks = [
        replace(remark, table=source.name)
        for remark in concerning(source.info.remarks, used)
        if remark.affects_numbers and str(dict(remark.message.params).get("by", "")).lower() not in named - {""}
    ]
    try:
        remarks = bearing_on(inspection, source, remarks) if inspection else remarks
        return [one for one in remarks if not (inspection and is_traced) or bears_on_its_rows(inspection, source, one)]
    except Exception:
        log.debug("A table's remarks could not be narrowed", exc_info=True)
        return remarks


def audit(session: Session, tree: exp.Expr, sources: Mapping[str, Source], use: Use, seconds: float) -> Audit:
    """A rule that is still running after `seconds` is interrupted, and the later ones are left out."""
    inspection = _inspected(session, tree, sources, use)
    found: list[Remark] = []
    is_whole = (inspection is not None and not has_nested_joins(tree)) or not sources
    deadline = time.monotonic() + seconds
    with session.until(deadline):
        for rule in RULES if inspection else ():
            assert inspection
            try:
                found += rule(inspection)
            except MemoryError:
                raise
            except Exception:
                log.debug("A rule failed", exc_info=True)
                is_whole = False
            if time.monotonic() >= deadline:
                is_whole = False
                break
    # Any other offer would keep the rows that the missing brackets let in.
    if any(remark.code == "or-unbracketed" for remark in found):
        found = [remark if remark.code == "or-unbracketed" else replace(remark, fix=None) for remark in found]
    if not is_whole:
        found.append(warning("not-audited"))
    of_tables = [remark for source in sources.values() for remark in _table_remarks(tree, source, inspection)]
    return Audit(found + of_tables, inspection)
