"""Worker job that finds how each Planungsraum of the LOR until 2020 is shared among those since 2021."""

from pathlib import Path

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray

from app.berlin.area_tables import AREA_TABLES
from app.cache.files import CachedFile, Entry
from app.core.columns import Column, Role, ValueType
from app.core.failures import Upstream
from app.core.remarks import note
from app.core.table import TableInfo
from app.geo.shapes import Shapes, in_utm, made_valid, shapes_of
from app.tables.frames import frame_of, parquet_bytes

CROSSWALK = "lor_crosswalk"
BLOCKS = "ua_einwohnerdichte_2018:ua_einwohnerdichte_2018"
_RESIDENTS = "ew2018"
_OLD, _NEW = "plr_id_2019", "plr_id_2021"
RESIDENT_SHARE = "resident_share"
_SHARES = (RESIDENT_SHARE, "area_share")
# The two editions draw the same border a little differently. What lies between is no part of another area.
_SLIVER_SHARE = 0.002


def _metric(frame: pl.DataFrame) -> Shapes:
    return made_valid(in_utm(shapes_of(frame)))


def _residents_in(pieces: Shapes, layer: pl.DataFrame) -> NDArray[np.float64]:
    """A block that a border cuts is shared by area."""
    layer = layer.rename(str.lower)
    if _RESIDENTS not in layer or not layer[_RESIDENTS].dtype.is_numeric():
        raise Upstream("area-layer-lacks-key", layer=BLOCKS, attribute=_RESIDENTS)
    layer = layer.filter(pl.col(_RESIDENTS) > 0)
    blocks = _metric(layer)
    piece, block = shapely.STRtree(blocks).query(pieces, "intersects")
    shapely.prepare(pieces)
    shares, is_cut = np.ones(len(piece)), ~shapely.contains(pieces[piece], blocks[block])
    cut = blocks[block[is_cut]]
    shares[is_cut] = shapely.area(shapely.intersection(pieces[piece[is_cut]], cut)) / shapely.area(cut)
    residents = np.nan_to_num(shares) * layer[_RESIDENTS].to_numpy()[block]
    return np.bincount(piece, residents, len(pieces)).astype(np.float64)


def _share_of_old(name: str) -> pl.Expr:
    return pl.col(name) / pl.col(name).sum().over(_OLD)


def store_crosswalk(old_file: CachedFile, new_file: CachedFile, blocks: CachedFile | None, folder: Path) -> Entry:
    """Without `blocks`, and for an area in which nobody lives, residents are shared like the area."""
    old, new = frame_of(old_file), frame_of(new_file)
    old_shapes, new_shapes = _metric(old), _metric(new)
    of_old, of_new = shapely.STRtree(new_shapes).query(old_shapes, "intersects")
    pieces = shapely.intersection(old_shapes[of_old], new_shapes[of_new])
    areas = shapely.area(pieces)
    residents = _residents_in(pieces, frame_of(blocks)) if blocks else areas
    cells = (old["plr_id"].gather(of_old), new["plr_id"].gather(of_new), residents, areas)
    frame = (
        pl.DataFrame(dict(zip((_OLD, _NEW, *_SHARES), cells, strict=True)))
        .with_columns(
            _share_of_old("resident_share").fill_nan(_share_of_old("area_share")), _share_of_old("area_share")
        )
        .filter(pl.max_horizontal(_SHARES) >= _SLIVER_SHARE)
        .with_columns(map(_share_of_old, _SHARES))
        .sort(_OLD, _NEW)
    )
    return Entry(file=CachedFile.write(folder / "crosswalk", parquet_bytes(frame)))


def describe_crosswalk(frame: pl.DataFrame) -> TableInfo:
    columns = (
        Column(_OLD, ValueType.TEXT, Role.KEY, area=AREA_TABLES["planungsraeume_2019"].area),
        Column(_NEW, ValueType.TEXT, Role.KEY, area=AREA_TABLES["planungsraeume"].area),
        *(Column(name, ValueType.NUMBER, Role.MEASURE) for name in _SHARES),
    )
    return TableInfo(CROSSWALK, "", frame.height, columns, (note("crosswalk-estimates"),))
