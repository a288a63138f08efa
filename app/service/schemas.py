"""A table's columns: what they hold, what they mean, and a first query that is sound."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.berlin.area_tables import AREA_TABLES, TABLE_OF_AREA
from app.core.columns import AddsUp, Area, AreaKind, Column, Divide, Role, ValueType
from app.core.messages import Listing, Message, Text, say
from app.core.remarks import Remark, note
from app.core.table import IS_TOTAL
from app.readers.documents import explains
from app.service.previews import table_remarks
from app.service.services import Services
from app.sql.engine import quoted
from app.tables.address import TableRef
from app.tables.documents import documentation_of
from app.tables.loader import Table
from app.tables.views import ColumnProfile, profile

_MOST_GROUPS = 100


@dataclass(frozen=True)
class Described:
    column: Column
    values: ColumnProfile

    @property
    def is_blank(self) -> bool:
        """Empty or zero throughout."""
        values = self.values
        return values.distinct == 0 or (self.column.role is Role.MEASURE and values.least == values.most == 0)

    @property
    def meaning(self) -> Listing:
        column = self.column
        parts: list[Text] = [column.description, _key_meaning(column.area) if column.area else ""]
        parts += [say("code-means", code=code, meaning=meaning) for code, meaning in column.codes]
        parts += [say("in-unit", unit=column.unit) if column.unit else "", _how_it_adds_up(column)]
        return Listing(tuple(filter(None, parts)), is_quoted=False, joint="; ")


@dataclass(frozen=True)
class Schema:
    table: Table
    rows: int
    columns: list[Described]
    starter_sql: str
    """On the table as t."""
    is_documented: bool
    remarks: list[Remark]


def _key_meaning(area: Area) -> Message:
    if area.kind is AreaKind.BEZIRK:
        return say("meaning-district")
    key = f"{TABLE_OF_AREA[area]}.{AREA_TABLES[TABLE_OF_AREA[area]].key}"
    if area.edition:
        return say("meaning-lor-key", kind=area.kind.value, edition=area.edition.value, key=key)
    return say("meaning-area-key", kind=area.kind.value, key=key)


def _how_it_adds_up(column: Column) -> Text:
    if column.adds_up is AddsUp.NEVER:
        return say("never-adds-up", statistic=column.statistic or "other")
    return "" if column.adds_up is AddsUp.UNKNOWN else say("adds-up", how=column.adds_up.value)


def _starter_sql(columns: Sequence[Described], has_totals: bool) -> str:
    """It sums only what is known to add up."""

    def can_group(described: Described) -> bool:
        column = described.column
        is_shown = not column.is_helper or column.area
        return bool(is_shown) and column.type is ValueType.TEXT and 1 < described.values.distinct <= _MOST_GROUPS

    groups = [described.column for described in columns if can_group(described)]
    # Income and spending, or blocks in different units, must stay apart.
    group = min(groups, key=lambda column: (not column.divides, column.area != Area(AreaKind.BEZIRK)), default=None)
    must_stay_apart = any(
        d.column.divides and (d.column is not group or d.column.divides is Divide.BUDGET_TITLE) for d in columns
    )
    # A stack of years is there to be seen by year.
    years = next((d for d in columns if d.column.is_stacking and d.column.role is Role.TIME), None)
    dates_per_group = years.values.distinct if years else 1
    spans_time = any(d.column.time_unit and d.values.distinct > dates_per_group for d in columns)
    additive = (AddsUp.FLOW, AddsUp.TO_TOTALS, *(() if spans_time else (AddsUp.STOCK,)))
    amounts = (d.column.name for d in columns if d.column.adds_up in additive and not d.is_blank)
    summed = None if must_stay_apart else next(amounts, None)
    measures = "count(*) AS anzahl" + (f", sum({quoted(summed)}) AS summe" if summed else "")
    source = f"FROM t WHERE NOT {IS_TOTAL}" if has_totals else "FROM t"
    if years:
        keys = ", ".join(quoted(key.name) for key in (years.column, group) if key and (key.divides or key.is_stacking))
        return f"SELECT {keys}, {measures} {source} GROUP BY ALL ORDER BY ALL"
    if not group:
        return f"SELECT {measures} {source}"
    return f"SELECT {quoted(group.name)}, {measures} {source} GROUP BY 1 ORDER BY 2 DESC"


async def describe_table(services: Services, ref: TableRef) -> Schema:
    services.query_workers.warm()
    table = await services.tables.load(ref)
    found = await services.query_workers.recall(profile, table.view)
    columns = [Described(*pair) for pair in zip(table.info.columns, found.columns, strict=True)]
    without = [note("figures-without-totals", count=found.total_rows)] if found.total_rows else []
    remarks = table_remarks(table, [*found.remarks, *without])
    is_documented = bool(documentation_of(table.dataset)) or any(explains(other.name) for other in table.info.siblings)
    starter = _starter_sql(columns, bool(found.total_rows))
    return Schema(table, found.total, columns, starter, is_documented, remarks)
