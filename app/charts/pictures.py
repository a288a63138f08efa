"""Worker jobs that turn a query's result into a spec and a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson
import polars as pl
import shapely

from app.berlin.area_tables import AREA_TABLES
from app.cache.files import CachedFile
from app.charts.areas import candidate_areas
from app.charts.drawing import Drawing
from app.charts.maps import are_points, are_shapes, area_map, point_map, shape_map
from app.charts.plot import Plot
from app.charts.plots import plot_spec
from app.charts.style import published
from app.charts.titles import default_title
from app.core.columns import Column, Role, ValueType
from app.core.failures import Invalid, TooLarge
from app.core.filters import column_named
from app.core.messages import Message, listed, say
from app.core.remarks import Remark, Weight
from app.geo.shapes import shapes_of
from app.sql.audit.inspection import Use
from app.sql.query import Findings, Query, run
from app.sql.result_columns import result_columns
from app.sql.spatial.setting import for_a_reply
from app.tables.frames import frame_of
from app.tables.names import area_names
from app.tables.views import Rows, plain_rows
from app.wording import word

_SHOWN_ROWS = 15
_GEOM = "geom"
_KINDS_FOR = {"classes": ("map",), "labels": ("map", "scatter"), "trend": ("scatter",)}


@dataclass(frozen=True)
class Sketch:
    """A query's result, ready to draw once the area layers that it needs are there."""

    data: CachedFile
    columns: dict[str, Column]
    rows: Rows
    findings: Findings
    layers: list[str]
    """Those that a map may be of."""


@dataclass(frozen=True)
class Credits:
    subject: str
    """The title of a map that shows only where things are."""
    sources: Sequence[Message]


@dataclass(frozen=True)
class Picture:
    title: str
    spec: bytes
    remarks: list[Remark]
    areas: Message | None


def _check(drawing: Drawing) -> None:
    for option, kinds in _KINDS_FOR.items():
        if getattr(drawing, option) and drawing.kind not in kinds:
            raise Invalid("option-not-for-kind", option=option, kinds=listed(kinds))


def _with_geom(frame: pl.DataFrame, drawing: Drawing) -> pl.DataFrame:
    """`SELECT *` leaves geom out, but has what it is made of."""
    if drawing.x.lower() != _GEOM or _GEOM in frame or {"geometry_type", "geometry_coordinates"} - set(frame.columns):
        return frame
    return frame.with_columns(pl.Series(_GEOM, shapely.to_wkb(shapes_of(frame)).tolist(), pl.Binary))


def _channels(frame: pl.DataFrame, drawing: Drawing, corrections: Mapping[str, str]) -> dict[str, str]:
    asked = {
        "x": drawing.x,
        "y": None if drawing.y == drawing.x and drawing.kind == "histogram" else drawing.y,
        "color": drawing.color,
        "label": drawing.labels,
    }
    names = {own: column_named(corrections.get(name, name), frame.columns) for own, name in asked.items() if name}
    shapes = [channel for channel, name in names.items() if frame[name].dtype == pl.Binary]
    if shapes and (shapes != ["x"] or drawing.kind != "map"):
        raise Invalid("geometry-only-on-maps", name=names[shapes[-1]])
    if not shapes and not drawing.y and drawing.kind != "histogram":
        raise Invalid("chart-needs-y", kind=drawing.kind)
    return names


def _naming_column(frame: pl.DataFrame, columns: Sequence[Column]) -> str | None:
    """The text that best tells one point from another."""
    texts = [c for c in columns if frame[c.name].dtype == pl.String and not c.is_helper]
    return max(texts, key=lambda c: (c.role is Role.CATEGORY, frame[c.name].n_unique())).name if texts else None


def sketch(query: Query, drawing: Drawing, most_rows: int, folder: Path) -> Sketch:
    _check(drawing)
    result = run(query, most_rows, Use.PARTS if drawing.is_of_parts else Use.CHART)
    total, findings = result.total, result.findings
    if total > most_rows:
        raise TooLarge("chart-too-many-rows", count=total, most=most_rows)
    if not total:
        why = (remark.message for remark in findings.remarks if remark.weight is Weight.WARNING and not remark.columns)
        raise Invalid("chart-without-rows").adding(*why)
    described = {column.name: column for column in result_columns(result.frame, result.inspection)}
    frame = _with_geom(result.frame, drawing)
    names = _channels(frame, drawing, findings.corrections)
    unused = [column for name, column in described.items() if name not in names.values()]
    if drawing.kind in ("scatter", "map") and not drawing.labels and (name := _naming_column(frame, unused)):
        names["name"] = name
    data = frame.select(**{channel: frame[name] for channel, name in names.items()})
    described.setdefault(_GEOM, Column(_GEOM, ValueType.TEXT, Role.COORDINATE))
    plot = Plot(data, {channel: described[name] for channel, name in names.items()}, drawing)
    names_areas = drawing.kind == "map" and not are_shapes(plot) and not are_points(plot)
    file = CachedFile.write(folder / "sketch", data.serialize())
    rows = plain_rows(for_a_reply(result.frame.head(_SHOWN_ROWS)), total, [])
    return Sketch(file, plot.columns, rows, findings, candidate_areas(plot) if names_areas else [])


def _outline_credit(layers: Sequence[str]) -> Message:
    has_lor = any(AREA_TABLES[layer].area.edition for layer in layers)
    return say("caption-outlines", by="both" if has_lor else "geoportal")


def draw(sketch: Sketch, drawing: Drawing, areas: Mapping[str, CachedFile], credits: Credits) -> Picture:
    names = {channel: area_names(column, areas) for channel, column in sketch.columns.items()}
    plot, layer = Plot(pl.DataFrame.deserialize(sketch.data.read()), sketch.columns, drawing, names), None
    title = drawing.title or default_title(drawing, sketch.columns)
    if drawing.kind != "map":
        chart = plot_spec(plot)
    elif sketch.layers:
        chart, layer = area_map(
            plot, {name: frame_of(areas[name]) for name in sketch.layers}, frame_of(areas["bezirke"])
        )
    else:
        chart = (shape_map if are_shapes(plot) else point_map)(plot, frame_of(areas["bezirke"]))
        title = drawing.title or credits.subject
    outlines = [_outline_credit([layer] if layer else [])] if drawing.kind == "map" else []
    footer = [word(line, plot.voice) for line in (*plot.captions, *credits.sources, *outlines)]
    for_browsers = {"layout": plot.layout, "tooltip": plot.tooltip() if plot.told is None else plot.told}
    spec = published(chart, title, drawing.subtitle or "", footer, drawing.language, for_browsers)
    return Picture(title, orjson.dumps(spec), plot.remarks, AREA_TABLES[layer].label if layer else None)


def warm_up() -> None:
    # polars starts its threads when it first needs them, and panics if a large query has left no memory for them.
    pl.LazyFrame({"n": [2, 1]}).sort("n").collect()
    pl.thread_pool_size()
    run(Query("SELECT bezirk_id(bezirk), count(*) FROM bezirke GROUP BY 1", {}, {}, 1, 1, 5), 1)
