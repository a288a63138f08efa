"""A list of first names has a child once for each of its names, by their position.

Wrong: SELECT sum(anzahl) AS births FROM names. Right: the same with WHERE position = 1.
"""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.remarks import Remark, Weight, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection
from app.sql.audit.tallies import PEOPLE, count_of


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum"):
        names = {name.lower(): name for name in call.source.info.names}
        if not {"vorname", "position"} <= names.keys() or not call.column or call.column != count_of(call.source):
            continue
        # For one name, all its positions together are the children who have it.
        if query.used_columns(call.origin.table) & {names["vorname"], names["position"]} or not call.is_plain:
            continue
        fix = fixes.with_condition(query, call.origin.hops[-1], lambda name: f"{name('position')} = 1")
        remark = call.said(warning("names-summed", call.column.name), fix)
        is_of_people = any(PEOPLE.search(alias.alias) for alias in query.lineage.find_all(exp.Alias))
        yield remark if is_of_people else replace(remark, weight=Weight.NOTE, fix=None)
        return
