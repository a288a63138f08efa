"""Calls that run a query, be it chosen or written: its rows, its chart and its files."""

from dataclasses import dataclass, replace
from typing import Annotated

import orjson
from pydantic import Field

from app.charts.drawing import Classes, Drawing, Kind
from app.charts.titles import code_labels
from app.core.spelling import shorten
from app.mcpkit.operation import Function
from app.service.arguments import QueryTables, Sql
from app.service.charts import draw_chart
from app.service.file_names import chart_file_name
from app.service.files import chart_spec, result_file
from app.service.results import shown_result
from app.sql.browsing import Names
from app.sql.mistakes import Mistake
from app.tables.export import FileFormat
from app.web.page.calls.looking import FileView
from app.web.page.views import Heading, Said, Visit, cells, headings, said
from app.wording import word


@dataclass(frozen=True)
class ResultView:
    columns: list[Heading]
    rows: list[list[object]]
    names: Names
    total: int
    geometries: list[str]
    drawing: Drawing | None
    said: list[Said]


@dataclass(frozen=True)
class MistakeView:
    mistake: str
    parts: tuple[str, str, str]
    """The query before the mistake, the mistake, and the rest."""
    corrected: str


async def result(visit: Visit, sql: Sql, tables: QueryTables = None) -> ResultView | MistakeView:
    found, voice = await shown_result(visit.services, sql, tables or {}), visit.voice
    if isinstance(found, Mistake):
        parts = sql[: found.start], sql[found.start : found.end], sql[found.end :]
        return MistakeView(word(found.failure, voice), parts, found.corrected)
    shown = found.shown
    # Whoever selects a helper column wants to see it.
    columns = headings([replace(column, is_helper=False) for column in shown.columns], voice)
    remarks = said(shown.findings.remarks, voice)
    names = found.names | code_labels(shown.columns, visit.language)
    return ResultView(columns, cells(shown.rows), names, shown.rows.total, shown.geometries, found.drawing, remarks)


@dataclass(frozen=True)
class ChartView:
    spec: orjson.Fragment
    name: str
    said: list[Said]


async def chart(
    visit: Visit,
    sql: Sql,
    kind: Kind,
    x: str,
    tables: QueryTables = None,
    y: str | None = None,
    color: str | None = None,
    title: str | None = None,
    subtitle: str | None = None,
    classes: Classes | None = None,
    labels: str | None = None,
    trend: bool = False,
    most_bars: Annotated[int, Field(ge=1)] | None = None,
) -> ChartView:
    title, subtitle = title and shorten(title, 200), subtitle and shorten(subtitle, 300)
    drawing = Drawing(kind, x, y, color, title, subtitle, None, classes, labels, trend, most_bars, visit.language)
    drawn = await draw_chart(visit.services, sql, tables or {}, drawing)
    name = chart_file_name(drawn, "png").removesuffix(".png")
    return ChartView(orjson.Fragment(drawn.picture.spec), name, said(drawn.remarks, visit.voice))


async def linked_spec(visit: Visit, link: Annotated[str, Field(max_length=20_000)]) -> orjson.Fragment:
    return orjson.Fragment(await chart_spec(visit.services, link))


async def download_result(visit: Visit, sql: Sql, format: FileFormat, tables: QueryTables = None) -> FileView:
    file = await result_file(visit.services, sql, tables or {}, format)
    return FileView(file.link, said(file.remarks, visit.voice))


CALLS: tuple[Function, ...] = (result, chart, linked_spec, download_result)
