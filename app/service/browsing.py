"""A table as a person looks through it: narrowed, sorted, counted by value, or on a map."""

from dataclasses import dataclass, replace

from app.charts.drawing import Language
from app.charts.titles import code_labels
from app.core.filters import column_named
from app.geo.crs import Box
from app.geo.nearness import box_around
from app.service.area_names import areas_naming
from app.service.services import Services
from app.sql import browsing, map_view
from app.sql.selection import Browsed, Near, Selection
from app.tables.address import TableRef
from app.tables.loader import Table

PAGE_ROWS = 25
_FEATURES_AT_ONCE = 1_000


@dataclass(frozen=True)
class Look:
    ref: TableRef
    selection: Selection
    language: Language


def _in_box(ref: TableRef, box: Box) -> TableRef:
    return ref.model_copy(update={"bbox": [round(edge, 5) for edge in box]})


async def glimpse(services: Services, ref: TableRef) -> Table:
    """The table; of a large layer, only its first page."""
    services.query_workers.warm()
    return await services.tables.load(ref, window=(0, PAGE_ROWS))


async def whole_table(services: Services, look: Look) -> Table:
    """With all rows that the selection could take. A large layer is asked only for those around its place."""
    if not (table := await glimpse(services, look.ref)).sample_of:
        return table
    near = look.selection.near
    return await services.tables.load(
        _in_box(look.ref, box_around(near.lon, near.lat, near.metres)) if near else look.ref
    )


async def browsed(services: Services, table: Table, look: Look) -> Browsed:
    info = table.info
    areas = await areas_naming(services, info.columns)
    return Browsed(table.view, info, look.selection.within(info), areas, code_labels(info.columns, look.language))


async def _needs_all_rows(services: Services, look: Look) -> bool:
    table = await glimpse(services, look.ref)
    return not table.sample_of or look.selection.within(table.info) != Selection()


async def page_of_rows(services: Services, look: Look, offset: int) -> browsing.Page:
    workers = services.query_workers
    if await _needs_all_rows(services, look):
        table = await whole_table(services, look)
        return await workers.run(browsing.page, await browsed(services, table, look), offset, PAGE_ROWS)
    total = (await glimpse(services, look.ref)).sample_of or 1
    offset = offset if offset < total else (total - 1) // PAGE_ROWS * PAGE_ROWS
    table = await services.tables.load(look.ref, window=(offset, PAGE_ROWS))
    page = await workers.run(
        browsing.page, await browsed(services, table, look), 0 if table.sample_of else offset, PAGE_ROWS
    )
    return replace(page, rows=replace(page.rows, total=total), offset=offset, unfiltered=total)


async def column_values(services: Services, look: Look, column: str, find: str) -> browsing.Facet:
    table = await whole_table(services, look)
    name = column_named(column, table.info.names)
    return await services.query_workers.run(browsing.facet, await browsed(services, table, look), name, find)


async def _table_in(services: Services, look: Look, box: Box | None) -> Table:
    if await _needs_all_rows(services, look):
        return await whole_table(services, look)
    return await services.tables.load(_in_box(look.ref, box) if box else look.ref, window=(0, _FEATURES_AT_ONCE))


async def features_in(services: Services, look: Look, box: Box | None, pixels: int) -> tuple[map_view.Features, int]:
    """Also how many a large layer has there, if that is more than were fetched; else 0."""
    table = await _table_in(services, look, box)
    found = await services.query_workers.run(map_view.features, await browsed(services, table, look), box, pixels)
    return found, table.sample_of or 0


async def rows_at(services: Services, look: Look, spot: Near) -> browsing.Page:
    table = await _table_in(services, look, box_around(spot.lon, spot.lat, spot.metres))
    return await services.query_workers.run(browsing.picked, await browsed(services, table, look), spot)


async def district_outlines(services: Services) -> list[tuple[str, float, float, object]]:
    return await services.query_workers.run(map_view.district_outlines, await services.areas.get("bezirke"))
