"""A query's result as a person is shown it, and where the mistake is if there is none."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.charts.drawing import RANKED_BARS, Drawing, Kind
from app.core.columns import Column, Role
from app.core.failures import Invalid
from app.service.area_names import areas_naming
from app.service.queries import prepare
from app.service.services import Services
from app.sql.browsing import Names
from app.sql.mistakes import Mistake, mistake_behind
from app.sql.results import TypedRows, names_of, typed_rows
from app.tables.address import TableRef


@dataclass(frozen=True)
class Result:
    shown: TypedRows
    names: Names
    drawing: Drawing | None
    """The chart that its columns suggest."""


def _suggested(shown: TypedRows) -> Drawing | None:
    columns = [column for column in shown.columns if column.name not in shown.geometries]
    amounts = [column for column in columns if column.type.is_numeric and column.role is Role.MEASURE]
    others = [column for column in columns if column not in amounts and column.role is not Role.COORDINATE]

    def has_one_row_each(column: Column) -> bool:
        at = shown.columns.index(column)
        return len({row[at] for row in shown.rows.rows}) == len(shown.rows.rows)

    if shown.geometries or "geometry_coordinates" in shown.rows.columns:
        return Drawing("map", next(iter(shown.geometries), "geom"))
    if {"lon", "lat"} <= shown.rows.columns.keys():
        return Drawing("map", "lon", "lat")
    if len(shown.rows.rows) < 2 or not amounts:
        return None
    if others:
        x, y = others[0], amounts[-1].name
        kind: Kind = "line" if x.role is Role.TIME else "bar"
        if has_one_row_each(x):
            return Drawing("map" if x.area else kind, x.name, y, most_bars=RANKED_BARS)
        if len(others) == 2:
            return Drawing(kind, x.name, y, others[1].name, most_bars=RANKED_BARS)
    return Drawing("scatter", amounts[0].name, amounts[1].name) if len(amounts) == 2 else None


async def shown_result(services: Services, sql: str, refs: Mapping[str, TableRef]) -> Result | Mistake:
    workers = services.query_workers
    query, _ = await prepare(services, sql, refs)
    try:
        shown = await workers.run(typed_rows, query, services.settings.full_data_rows)
    except Invalid as failure:
        if mistake := await workers.run(mistake_behind, failure, sql):
            return mistake
        raise
    names = await workers.run(names_of, shown, await areas_naming(services, shown.columns))
    return Result(shown, names, _suggested(shown))
