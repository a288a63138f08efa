"""Calls that look at a table: its rows, its columns, its map and its files."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from app.core.values import plain
from app.mcpkit.operation import Function
from app.service import browsing
from app.service.arguments import Offset
from app.service.browsing import PAGE_ROWS, Look
from app.service.files import selection_file
from app.service.previews import table_remarks
from app.service.schemas import describe_table
from app.sql.browsing import Facet, Names, Page
from app.sql.map_view import Features
from app.sql.selection import Near, Selection
from app.tables.address import BboxArgument, TableRef
from app.tables.editions import date_of_table, yearly_tables
from app.tables.export import FileFormat
from app.web.page.views import Heading, Said, Visit, cells, headings, said
from app.wording import word


@dataclass(frozen=True)
class TableView:
    name: str
    title: str
    resource: str
    is_large: bool
    """A layer of which only a page is loaded, until more is asked of it."""
    has_geometry: bool
    columns: list[Heading]
    siblings: list[tuple[str, str]]
    """Pairs of name and what there is to say of it."""
    years: tuple[int, int] | None
    """Those of the sheets or layers of its kind."""
    said: list[Said]


async def table(visit: Visit, ref: TableRef) -> TableView:
    found, voice = await browsing.glimpse(visit.services, ref), visit.voice
    info = found.info
    years = [year for name in yearly_tables(info) for year in date_of_table(name).years]
    return TableView(
        name=info.name,
        title=info.title,
        resource=found.resource.id,
        is_large=bool(found.sample_of),
        has_geometry=info.has_geometry,
        columns=headings(info.columns, voice),
        siblings=[(other.name, other.title or word(other.size, voice)) for other in info.siblings],
        years=(min(years), max(years)) if len(set(years)) > 1 else None,
        said=said(table_remarks(found, []), voice),
    )


@dataclass(frozen=True)
class RowsView:
    columns: list[Heading]
    rows: list[list[object]]
    names: Names
    distances: list[float] | None
    total: int
    unfiltered: int
    offset: int
    page_size: int


def _rows_view(visit: Visit, page: Page) -> RowsView:
    columns, rows = headings(page.columns, visit.voice), page.rows
    return RowsView(
        columns, cells(rows), page.names, page.distances, rows.total, page.unfiltered, page.offset, PAGE_ROWS
    )


async def rows(visit: Visit, ref: TableRef, selection: Selection, offset: Offset = 0) -> RowsView:
    return _rows_view(visit, await browsing.page_of_rows(visit.services, Look(ref, selection, visit.language), offset))


async def values(
    visit: Visit, ref: TableRef, selection: Selection, column: str, find: Annotated[str, Field(max_length=200)] = ""
) -> Facet:
    return await browsing.column_values(visit.services, Look(ref, selection, visit.language), column, find)


@dataclass(frozen=True)
class MapView:
    features: Features
    at_source: int


async def features(
    visit: Visit,
    ref: TableRef,
    selection: Selection,
    box: BboxArgument = None,
    pixels: Annotated[int, Field(ge=50, le=10_000)] = 1_000,
) -> MapView:
    look, edges = Look(ref, selection, visit.language), (box[0], box[1], box[2], box[3]) if box else None
    return MapView(*await browsing.features_in(visit.services, look, edges, pixels))


async def rows_at(visit: Visit, ref: TableRef, selection: Selection, spot: Near) -> RowsView:
    return _rows_view(visit, await browsing.rows_at(visit.services, Look(ref, selection, visit.language), spot))


async def districts(visit: Visit) -> list[tuple[str, float, float, object]]:
    return await browsing.district_outlines(visit.services)


@dataclass(frozen=True)
class ColumnView:
    heading: Heading
    gaps: int
    distinct: int
    least: object
    most: object
    mean: float | None
    commonest: list[tuple[str, int]]
    meaning: str


@dataclass(frozen=True)
class SchemaView:
    columns: list[ColumnView]
    starter_sql: str


async def schema(visit: Visit, ref: TableRef) -> SchemaView:
    found, voice = await describe_table(visit.services, ref), visit.voice
    columns = []
    for heading, described in zip(headings(found.table.info.columns, voice), found.columns, strict=True):
        own = described.values
        commonest = [(plain(value)[:60], count) for value, count in own.commonest]
        meaning = word(described.meaning, voice)
        columns.append(ColumnView(heading, own.gaps, own.distinct, own.least, own.most, own.mean, commonest, meaning))
    return SchemaView(columns, found.starter_sql)


@dataclass(frozen=True)
class FileView:
    link: str
    said: list[Said]


async def download(visit: Visit, ref: TableRef, selection: Selection, format: FileFormat) -> FileView:
    file = await selection_file(visit.services, Look(ref, selection, visit.language), format)
    return FileView(file.link, said(file.remarks, visit.voice))


CALLS: tuple[Function, ...] = (table, rows, values, features, rows_at, districts, schema, download)
