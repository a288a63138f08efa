"""Where each row says how many there are of its kind, to count the rows counts the kinds.

Wrong: SELECT district, count(*) FROM residents_by_age_and_sex GROUP BY 1. Right: sum(residents).
A mean over such rows likewise gives a rare kind as much weight as a common one.
"""

import re
from collections.abc import Iterator

from sqlglot import exp

from app.core.columns import Column, Role
from app.core.remarks import Fix, Remark, warning
from app.core.spelling import squash
from app.readers.meaning.words import WORDS
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.tallies import PEOPLE, count_of, tally_of

# In a sparse table, such as of first names, the number of rows means something too.
_DENSE = 0.5
# "Schüler" and "Schulen" differ in their seventh letter.
_SAME_START = 7
_ROWS = re.compile(r"zeile|eintr[aä]|datens[aä]|rows|row_|records|entries", re.IGNORECASE)
_ANY_NUMBER = re.compile(r"n|c|cnt|count|anz(ahl)?|zahl|total|gesamt|summe|")


def _is_about_its_subject(call: Call) -> bool:
    """A bare count(*) asks for the size of the table, and one by its parts for theirs."""
    query = call.query
    used = (call.source.info.column(name) for name in query.used_columns(call.origin.table))
    is_shown = any(origin.column is None for column in query.outputs for origin in column)
    return is_shown and any(
        column and not (column.is_stacking or column.is_helper or column.time_unit) for column in used
    )


def _alias(call: Call) -> str:
    return call.node.parent.alias if isinstance(call.node.parent, exp.Alias) else ""


def _is_after_rows(call: Call) -> bool:
    """It looks for duplicates or gaps, or its name says what it counts: AS zeilen, or AS bezirke for "Bezirk"."""
    having = call.hop.select.args.get("having")
    if (having and call.node in having.find_all(exp.Count)) or any(isinstance(test, exp.Is) for test in call.filters):
        return True
    alias = _alias(call)
    used = call.query.used_columns(call.origin.table)
    others = (c.name for c in call.source.info.columns if c.name not in used and c.role is not Role.MEASURE)
    return bool(_ROWS.search(alias)) or any(squash(alias).startswith(squash(name) or " ") for name in others)


def _is_for_each(call: Call, subject: Column) -> bool:
    """How many rows one first name has is not how many children have it."""
    picked = (test.this for test in call.filters if isinstance(test, exp.EQ))
    return any(found and found[1] == subject for found in map(call.query.plain_origin, [*call.keys, *picked]))


def _summed(call: Call, count: str) -> Fix | None:
    """Not under a name that says something else: the sum of the pupils is no number of schools."""
    alias, counted = re.sub(r"^col\d+$", "", squash(_alias(call))), squash(count)
    is_bare = WORDS["measure"]["count"].fullmatch(counted) or counted == "haufigkeit"
    is_named_rightly = is_bare or _ANY_NUMBER.fullmatch(alias) or alias[:_SAME_START] in counted
    if not isinstance(call.node, exp.Count) or len(call.query.calls) > 1 or not is_named_rightly:
        return None
    return fixes.with_expression(call.query, call.hop, call.node, lambda name: f"sum({name(count)})")


def _unused_count(call: Call) -> Column | None:
    count = None if call.has_joins else count_of(call.source)
    return count if count and count.name not in call.query.used_columns(call.origin.table) else None


def _counted(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("count"):
        count = _unused_count(call) if call.column is None else None
        if not count or not _is_about_its_subject(call) or _is_after_rows(call):
            continue
        tally, is_of_people = tally_of(query, call.source), PEOPLE.search(_alias(call))
        if tally and (tally.density >= _DENSE or is_of_people or _is_for_each(call, tally.subject)):
            yield call.said(warning("tally-rows-counted", name=count.name), _summed(call, count.name))


def _weighted(call: Call, count: str) -> Fix | None:
    def change(mean: exp.Expr) -> None:
        mean.replace(exp.Anonymous(this="weighted_avg", expressions=[mean.this, exp.column(count, quoted=True)]))

    is_alone = len({id(other.node) for other in call.query.calls}) == 1
    is_bare = isinstance(call.node, exp.Avg) and isinstance(call.node.parent, exp.Alias | exp.Round | exp.Mul)
    return fixes.with_change(call.query, call.node, change) if is_alone and is_bare else None


def _averaged(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("avg", "median"):
        count = None if any(hop.aggregate for hop in call.inner_hops) else _unused_count(call)
        if count and (tally := tally_of(query, call.source)) and tally.density >= _DENSE:
            yield call.said(warning("tally-rows-averaged", name=count.name), _weighted(call, count.name))
            return


def check(query: Inspection) -> Iterator[Remark]:
    yield from _counted(query)
    yield from _averaged(query)
