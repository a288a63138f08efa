"""Cuts a query's years to the days that its last year has."""

from app.core.remarks import Fix
from app.sql.audit import fixes
from app.sql.audit.inspection import Call
from app.sql.audit.periods import Periods
from app.sql.engine import quoted


def on_the_same_days(call: Call, periods: Periods) -> Fix | None:
    """None if no other year has them."""
    first, last, day = periods.table.first, periods.table.last, quoted(periods.column.name)
    days = f"SELECT strftime({day}, '%m-%d') FROM {call.origin.table} WHERE year({day}) = {last.year}"
    has_whole_years = periods.dated["period"].n_unique() > 2
    if periods.starts_late and not has_whole_years:
        if f"{first:%m-%d}" > f"{last:%m-%d}":
            return None
        days += f" AND strftime({day}, '%m-%d') >= '{first:%m-%d}'"

    def condition(name: fixes.Naming) -> str:
        own = name(periods.column.name)
        without_the_first = f" AND year({own}) > {first.year}" if periods.starts_late and has_whole_years else ""
        return f"strftime({own}, '%m-%d') IN ({days}){without_the_first}"

    return fixes.with_condition(call.query, call.origin.hops[-1], condition)
