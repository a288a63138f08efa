"""Draws a query's result."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from app.berlin.area_tables import AREA_TABLES
from app.cache.files import CachedFile, Entry, digest
from app.charts.drawing import Drawing
from app.charts.pictures import Credits, Picture, draw, sketch
from app.charts.png import png_of, vega_bundle
from app.core.messages import Message, say
from app.core.remarks import Remark, merged
from app.core.values import day_of
from app.service.area_names import areas_naming
from app.service.queries import Answer, prepare
from app.service.services import Services
from app.tables.address import TableRef
from app.tables.loader import Table
from app.workers.flights import together


@dataclass(frozen=True)
class Chart:
    answer: Answer
    drawing: Drawing
    picture: Picture

    @property
    def remarks(self) -> list[Remark]:
        return merged([*self.answer.findings.remarks, *self.picture.remarks])


def _source(table: Table) -> Message:
    dataset = table.dataset
    return say(
        "caption-source",
        source=", ".join(filter(None, (dataset.author, dataset.plain_title))),
        licence=dataset.licence or say("caption-no-licence"),
        day=f"{day_of(table.fetched_at):%d.%m.%Y}",
    )


def _credits(answer: Answer, drawing: Drawing, is_demo: bool) -> Credits:
    """Only what the query used. A map credits its outlines by itself."""
    tables = list({table.dataset.id: table for table in answer.used_tables.values()}.values())
    sources = [*([say("caption-sample")] if is_demo else []), *map(_source, tables)]
    editions = {bool(AREA_TABLES[name].area.edition) for name in answer.findings.areas if name in AREA_TABLES}
    if editions and drawing.kind != "map":
        sources.append(
            say("caption-areas", by="both" if len(editions) > 1 else "office" if True in editions else "geoportal")
        )
    return Credits(tables[0].dataset.plain_title if tables else "Berlin", sources)


async def draw_chart(services: Services, sql: str, refs: Mapping[str, TableRef], drawing: Drawing) -> Chart:
    settings, workers = services.settings, services.query_workers
    query, tables = await prepare(services, sql, refs)
    with services.store.cache.scratch() as folder:
        outline = await workers.run(sketch, query, drawing, settings.max_chart_rows, folder)
        answer = Answer(sql, tables, outline.rows, outline.findings)
        needed = list(dict.fromkeys([*outline.layers, "bezirke"])) if drawing.kind == "map" else []
        areas = dict(zip(needed, await together(*map(services.areas.get, needed)), strict=True))
        areas |= await areas_naming(services, outline.columns.values())
        picture = await workers.run(draw, outline, drawing, areas, _credits(answer, drawing, settings.demo))
    return Chart(answer, drawing, picture)


async def chart_png(services: Services, chart: Chart) -> bytes:
    return await services.png_workers.run(png_of, chart.picture.spec)


async def vega_script(services: Services) -> bytes:
    async def make(folder: Path, _old: Entry | None) -> Entry:
        return Entry(file=CachedFile.write(folder / "vega", await services.png_workers.run(vega_bundle)))

    found = await services.store.get(digest("vega"), Entry, say("status-writing"), make)
    return await asyncio.to_thread(found.entry.file.read)
