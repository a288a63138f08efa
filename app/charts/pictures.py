"""Worker jobs that turn a query's result into a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson
import polars as pl

from app.berlin.area_tables import AREA_TABLES
from app.cache.files import CachedFile
from app.charts.maps import are_points, area_map, candidate_areas, point_map
from app.charts.plots import Drawing, Plot, plot_spec
from app.charts.style import label, published
from app.core.columns import Column
from app.core.failures import Invalid, TooLarge
from app.core.filters import column_named
from app.core.messages import Message
from app.core.remarks import Remark, Weight
from app.sql.query import Findings, Query, run
from app.sql.result_columns import result_columns
from app.tables.parquet import frame_of
from app.tables.views import Rows, plain_rows

_SHOWN_ROWS = 15
_SCALE = 1.5


@dataclass(frozen=True)
class Sketch:
    """A query's result, ready to draw once the area layers that a map needs are there."""

    data: CachedFile
    columns: dict[str, Column]
    rows: Rows
    findings: Findings
    layers: list[str]


@dataclass(frozen=True)
class Picture:
    title: str
    png: bytes
    spec: bytes
    remarks: list[Remark]
    areas: Message | None


def sketch(query: Query, drawing: Drawing, most_rows: int, folder: Path) -> Sketch:
    result = run(query, most_rows, is_drawn=True)
    frame, total, findings = result.frame, result.total, result.findings
    if total > most_rows:
        raise TooLarge("chart-too-many-rows", count=total, most=most_rows)
    if not total:
        why = (remark.message for remark in findings.remarks if remark.weight is Weight.WARNING and not remark.columns)
        raise Invalid("chart-without-rows").adding(*why)
    if not drawing.y and drawing.kind != "histogram":
        raise Invalid("chart-needs-y", kind=drawing.kind)
    asked = {
        "x": drawing.x,
        "y": None if drawing.y == drawing.x and drawing.kind == "histogram" else drawing.y,
        "color": drawing.color,
    }
    names = {
        channel: column_named(findings.corrections.get(name, name), frame.columns)
        for channel, name in asked.items()
        if name
    }
    data = frame.select(**{channel: frame[name] for channel, name in names.items()})
    described = {column.name: column for column in result_columns(frame, result.inspection)}
    columns = {channel: described[name] for channel, name in names.items()}
    layers = candidate_areas(Plot(data, columns, [])) if drawing.kind == "map" else []
    file = CachedFile.write(folder / "sketch", data.serialize())
    return Sketch(file, columns, plain_rows(frame.head(_SHOWN_ROWS), total, []), findings, layers)


def _default_title(drawing: Drawing, columns: Mapping[str, Column], is_points: bool, subject: str) -> str:
    if is_points:
        return subject
    if drawing.kind == "histogram":
        return f"Verteilung: {label(columns['x'])}"
    return f"{label(columns['y'])} {'und' if drawing.kind == 'scatter' else 'nach'} {label(columns['x'])}"


def draw(
    sketch: Sketch, drawing: Drawing, areas: Mapping[str, CachedFile], subject: str, credits: Sequence[str]
) -> Picture:
    import vl_convert

    plot = Plot(pl.DataFrame.deserialize(sketch.data.read()), sketch.columns, [])
    layer, is_points = None, drawing.kind == "map" and are_points(plot)
    if drawing.kind != "map":
        chart = plot_spec(drawing.kind, plot)
    elif is_points:
        chart = point_map(plot, frame_of(areas["bezirke"]))
    else:
        layers = {name: frame_of(areas[name]) for name in sketch.layers if name in areas}
        chart, layer = area_map(plot, layers, frame_of(areas["bezirke"]))
    title = drawing.title or _default_title(drawing, sketch.columns, is_points, subject)
    spec = orjson.dumps(published(chart, title, [plot.grey, *credits]))
    png = vl_convert.vegalite_to_png(spec.decode(), scale=_SCALE, allowed_base_urls=[])
    return Picture(title, png, spec, plot.remarks, AREA_TABLES[layer].label if layer else None)


def warm_up() -> None:
    run(Query("SELECT bezirk_id(bezirk), count(*) FROM bezirke GROUP BY 1", {}, {}, 1, 1, 5), 1)
