"""Draws a query's result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from app.charts.pictures import Picture, draw, sketch
from app.charts.plots import Drawing
from app.core.remarks import Remark, merged
from app.core.values import day_of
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


def _credits(tables: Sequence[Table], drawing: Drawing, is_demo: bool) -> list[str]:
    """The lines under a picture, which is in German."""
    sources = [
        f"Quelle: {', '.join(filter(None, (table.dataset.author, table.dataset.plain_title)))} "
        f"({table.dataset.licence or 'Lizenz nicht angegeben'}), daten.berlin.de, "
        f"abgerufen am {day_of(table.fetched_at):%d.%m.%Y}"
        for table in tables
    ] or ["Quelle: Geoportal Berlin"]
    if is_demo:
        return ["Beispieldaten: nicht zitieren.", *sources]
    outlines = ["Geometrien: Geoportal Berlin / Amt für Statistik Berlin-Brandenburg"]
    return sources + outlines if drawing.kind == "map" else sources


async def draw_chart(services: Services, sql: str, refs: Mapping[str, TableRef], drawing: Drawing) -> Chart:
    settings, workers = services.settings, services.query_workers
    query, tables = await prepare(services, sql, refs)
    with services.store.cache.scratch() as folder:
        outline = await workers.run(sketch, query, drawing, settings.max_chart_rows, folder)
        answer = Answer(sql, tables, outline.rows, outline.findings)
        needed = list(dict.fromkeys([*outline.layers, "bezirke"])) if outline.layers else []
        areas = dict(zip(needed, await together(*map(services.areas.get, needed)), strict=True))
        credited = list({table.dataset.id: table for table in answer.used_tables.values()}.values())
        subject = credited[0].dataset.plain_title if credited else "Berlin"
        picture = await workers.run(draw, outline, drawing, areas, subject, _credits(credited, drawing, settings.demo))
    return Chart(answer, drawing, picture)
