"""Two areas can have one name, and many are numbered anew in each district. Grouped by that, they become one.

Wrong: GROUP BY plr_name, or GROUP BY Wahlkreis. Right: GROUP BY plr_id, or GROUP BY Bezirk, Wahlkreis.
"""

import re
from collections.abc import Iterator

import polars as pl

from app.core.columns import AreaKind, Column, Role, ValueType
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Call, Inspection, Source

_NUMBERED_AREA = re.compile(r"^(pgr|bzr|plr)$|wkr|wahlkreis|wahlbezirk|stimmbezirk|^uwb", re.I)
# A column with this many values for each key names the areas; one with fewer groups them.
_NAMES_PER_KEY = 0.9


def _key_named_by(source: Source, name: Column) -> Column | None:
    if name.area or name.type is not ValueType.TEXT or name.role is Role.TIME:
        return None
    for key in (other for other in source.info.columns if other.area and other.area.edition and not other.is_helper):
        pairs = source.frame.select(key.name, name.name).drop_nulls().unique()
        is_one_each = pairs[key.name].n_unique() == pairs.height
        if is_one_each and _NAMES_PER_KEY * pairs.height <= pairs[name.name].n_unique() < pairs.height:
            return key
    return None


def _district_that_numbers(source: Source, number: Column) -> Column | None:
    """The column of districts, if some number comes again in most of them."""
    district = next((other for other in source.info.columns if other.area and other.area.kind is AreaKind.BEZIRK), None)
    if not district or district == number or not _NUMBERED_AREA.search(number.name):
        return None
    pairs = source.frame.select(district.name, number.name).drop_nulls().unique()
    # The kind of a polling district, "Brief" or "Urne", comes again in each too.
    if not pairs[number.name].cast(pl.String).str.contains(r"\d").any():
        return None
    most = pairs[number.name].unique_counts().to_numpy().max(initial=0)
    return district if 2 * most > pairs[district.name].n_unique() > 1 else None


def _merged(call: Call, label: Column) -> Iterator[Remark]:
    if not (key := call.source.fact(_key_named_by, label) or call.source.fact(_district_that_numbers, label)):
        return
    groups = call.cells(label.name, key.name).drop_nulls().group_by("group").agg(pl.first("0"), pl.n_unique("1"))
    if (mixed := groups.filter(pl.col("1") > 1).sort("0")).height:
        example, count = mixed.select("0", "1").row(0)
        yield call.said(warning("areas-merged", label.name, example=str(example), count=count, key=key.name))


def _labels_looked_up(query: Inspection) -> Iterator[tuple[Call, Column]]:
    """Those that a joined table gives to the sums of another, with the rows of that table."""
    grouped = {(call.origin.table, label.name) for call, label in query.grouping_columns}
    for call in (call for call in query.aggregates("sum", "count", "avg") if call.has_joins and not call.hop.window):
        for key in call.keys:
            found = query.plain_origin(key)
            if found and (found[0].name, found[1].name) not in grouped:
                grouped.add((found[0].name, found[1].name))
                yield call.over(query.lineage.origins(key)[0]), found[1]


def check(query: Inspection) -> Iterator[Remark]:
    for call, label in (*query.grouping_columns, *_labels_looked_up(query)):
        yield from _merged(call, label)
