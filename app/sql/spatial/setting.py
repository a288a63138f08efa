"""Gives a query's tables their `geom`, and takes geometries out of its result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import polars as pl
import shapely
from cachetools import LRUCache

from app.core.columns import Column, Role, ValueType
from app.core.remarks import Remark, note
from app.core.settings import MEGABYTE
from app.geo.shapes import geometry_text
from app.sql.audit.inspection import Source
from app.sql.spatial.layers import GEOM, Layer, is_geometry
from app.sql.spatial.space import Space
from app.workers.process import memory_cap_mb

_HELD_BYTES = memory_cap_mb() * MEGABYTE // 15
_layers: LRUCache[object, Layer] = LRUCache(_HELD_BYTES, getsizeof=lambda layer: layer.estimated_bytes)
_GEOM_COLUMN = Column(GEOM, ValueType.TEXT, Role.COORDINATE, is_helper=True)
_SHOWN_CHARS = 60


@dataclass(frozen=True)
class Outlines:
    """The geometry columns of a table's rows."""

    key: object
    """The same whenever the rows are."""
    frame: Callable[[], pl.DataFrame]


def _layer(outlines: Outlines) -> Layer:
    if outlines.key in _layers:
        return _layers[outlines.key]
    if (layer := Layer(outlines.frame())).estimated_bytes <= _HELD_BYTES:
        _layers[outlines.key] = layer
    return layer


def with_geom(
    sources: Mapping[str, Source], outlines: Mapping[str, Outlines], places: Mapping[str, bytes]
) -> tuple[dict[str, Source], Space]:
    layers = {name: _layer(one) for name, one in outlines.items()}

    def given(source: Source, layer: Layer) -> Source:
        remarks: list[Remark] = [note("shapes-repaired", GEOM, count=layer.repaired)] if layer.repaired else []
        info = source.info
        info = replace(info, columns=(*info.columns, _GEOM_COLUMN), remarks=(*info.remarks, *remarks))
        return replace(source, info=info, frame=source.frame.with_columns(layer.column))

    sources = {name: given(source, layers[name]) if name in layers else source for name, source in sources.items()}
    return sources, Space(layers, places)


def with_wkb(result: pl.DataFrame, space: Space) -> pl.DataFrame:
    """Each geometry as WKB in degrees, which is the only binary type that a result has."""

    def wkb(column: pl.Series) -> pl.Series:
        shapes = space.in_degrees(column.struct["shape"].to_list())
        return pl.Series(column.name, shapely.to_wkb(shapes).tolist(), pl.Binary)

    return result.with_columns(wkb(column) for column in result if is_geometry(column))


def geometries_in(result: pl.DataFrame) -> list[pl.Series]:
    return [column for column in result if column.dtype == pl.Binary]


def _wkt(column: pl.Series) -> pl.Series:
    shapes = shapely.from_wkb(column.to_numpy())
    return pl.Series(column.name, shapely.to_wkt(shapes, rounding_precision=8).tolist(), pl.String)


def for_a_reply(result: pl.DataFrame) -> pl.DataFrame:
    def start(text: pl.Series) -> pl.Series:
        return text.zip_with((text.str.len_chars() <= _SHOWN_CHARS).fill_null(True), text.str.head(_SHOWN_CHARS) + "…")

    geometries = geometries_in(result)
    return result.with_columns(start(_wkt(column)) for column in geometries) if geometries else result


def for_a_file(result: pl.DataFrame) -> pl.DataFrame:
    """The first geometry becomes the two columns in which every file has its shapes; further ones become WKT."""
    if not (geometries := geometries_in(result)):
        return result
    first, *others = geometries
    columns = geometry_text(shapely.from_wkb(first.to_numpy()))
    return result.with_columns(*map(_wkt, others), *columns).drop({first.name} - set(columns.columns))
