"""Where one of several counters was out of order, its sum falls though the table has every day.

Wrong: SELECT year(day), sum(bikes) FROM counts WHERE station = 'A' GROUP BY 1. Right: its mean per day.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from app.core.columns import Column, Role
from app.core.dates import said_date
from app.core.messages import listed, say
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Call, Inspection, Source
from app.sql.audit.periods import grows_with_time, periods_of
from app.sql.audit.table_days import DAYS, table_days

_MOST_STATIONS, _MOST_COLUMNS_TRIED = 300, 4
_FEWEST_DAYS, _DAILY_SHARE = 28, 0.7
# With smaller numbers, a day without a row may have had none.
_NEVER_NONE = 10
_TELLING_SHARE = 0.03


@dataclass(frozen=True)
class _Holes:
    station: str
    """The column that tells the stations apart."""
    runs: pl.DataFrame
    """For each hole, its `station`, the `day` before it, the `next` one after it, and the `count` of days between."""


def _station_of(source: Source, day: Column) -> str | None:
    """The column of which each value has one row on nearly every day."""
    table = source.fact(table_days, day)
    if not table or (span := (table.last - table.first).days + 1) < _FEWEST_DAYS:
        return None
    labels = [c.name for c in source.info.columns if c.role in (Role.KEY, Role.CATEGORY) and not c.is_helper]
    for name in labels[:_MOST_COLUMNS_TRIED]:
        count, rows = source.frame[name].n_unique(), source.frame.height
        may_be_one = 1 < count <= _MOST_STATIONS and _DAILY_SHARE * span * count <= rows <= span * count
        if may_be_one and source.frame.select(name, pl.col(day.name).cast(pl.Date)).n_unique() == rows:
            return name
    return None


def _holes(source: Source, day: Column, column: Column) -> _Holes | None:
    if not (station := source.fact(_station_of, day)):
        return None
    known = source.frame.select(station=station, day=pl.col(day.name).cast(pl.Date), value=column.name).drop_nulls()
    # Days that all stations lack are the matter of another rule.
    known = known.with_columns(number=pl.col("day").rank("dense").cast(pl.Int64))
    known = known.filter(pl.col("value").quantile(0.05).over("station") >= _NEVER_NONE).sort("station", "day")
    following = pl.col("day", "number").shift(-1).over("station")
    runs = known.with_columns(following.name.prefix("next ")).select(
        "station", "day", next="next day", count=pl.col("next number") - pl.col("number") - 1
    )
    return _Holes(station, runs.filter(pl.col("count") > 0))


def _checked(call: Call, holes: _Holes, day: Column) -> Iterator[Remark]:
    """Of the holes that border on a day that counts, and so not of those that the query leaves out."""
    counted = call.cells(holes.station, day.name).select(station="0", day=pl.col("1").cast(pl.Date)).unique()
    before = holes.runs.join(counted, ["station", "day"], "semi")
    within = before.join(counted.rename({"day": "next"}), ["station", "next"], "semi")
    lacking = (
        within.group_by("station")
        .agg(pl.sum("count"), pl.min("day"))
        .join(counted["station"].value_counts(name="days"), "station")
    )
    lacking = lacking.filter(pl.col("count") >= _TELLING_SHARE * pl.col("days")).sort(
        "count", "station", descending=True
    )
    if lacking.height:
        told = (say("station-lacks-days", station=str(name), count=count) for name, count, *_ in lacking.rows())
        remark = warning(
            "station-silent", name=holes.station, stations=listed(told, 3), after=said_date(lacking["day"][0])
        )
        yield call.said(remark)


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum"):
        source, column = call.source, call.column
        day = next((one for one in source.info.columns if one.time_unit in DAYS), None)
        if not day or not column or not column.type.is_numeric or not call.is_plain or not grows_with_time(call):
            continue
        holes = _holes(source, day, column)
        # One sum over everything is compared with nothing.
        if holes and holes.runs.height and (call.keys or periods_of(call)):
            yield from _checked(call, holes, day)
