"""Berlin's area layers, as tables for joins, for locating features, and for maps."""

import asyncio
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import shapely
from cachetools import TTLCache

from app.berlin.area_tables import AREA_TABLES, AreaTable
from app.berlin.districts import district_id
from app.cache.files import CachedFile, Entry, digest
from app.cache.store import Found, Store
from app.core.columns import AddsUp, Column, Role
from app.core.failures import DamagedEntry, Failure, Upstream
from app.core.filters import Where
from app.core.messages import Listing, say, sentences
from app.core.remarks import warning
from app.core.settings import Settings
from app.core.table import TableInfo
from app.geo.shapes import geometry_columns, made_valid, shapes_of
from app.readers.meaning.roles import value_type
from app.tables.crosswalk import BLOCKS, CROSSWALK, store_crosswalk
from app.tables.layers import LayerRequest, Layers
from app.tables.locating import Located, store_located
from app.tables.parquet import StoredTable, frame_of, parquet_bytes
from app.workers.flights import together
from app.workers.pool import WorkerPool

_PAUSE_AFTER_TROUBLE_SECONDS = 60
AREA_KEYS = "area keys"
_LOCATING_PATIENCE_SECONDS = 15


def store_areas(layer: CachedFile, kind: AreaTable, folder: Path) -> Entry:
    """One row for each area: key, names, parent keys, size, centre and outline."""
    frame = frame_of(layer)
    frame = frame.rename(str.lower)
    if kind.source_key not in frame:
        raise Upstream("area-layer-lacks-key", layer=kind.layer, attribute=kind.source_key)
    # Keys and outlines are enough for joins and maps.
    frame = frame.with_columns(pl.lit(None, pl.String).alias(name) for name in kind.names.values() if name not in frame)
    source = frame[kind.source_key].cast(pl.String)
    if kind.key == "bezirk_id":
        keys = pl.Series([district_id(value) for value in source], dtype=pl.String)
    else:
        keys = source.str.tail(kind.width) if kind.key == "ortsteil_id" else source.str.head(kind.width)
    names = (pl.col(attribute).first().alias(name) for name, attribute in kind.names.items())
    areas = (
        frame.with_row_index("parts")
        .group_by(keys.alias(kind.key))
        .agg(*names, "parts")
        .drop_nulls(kind.key)
        .sort(kind.key)
    )
    shapes = made_valid(shapes_of(frame))
    merged = np.array(
        [shapely.union_all(shapes[parts]) if len(parts) > 1 else shapes[parts[0]] for parts in areas["parts"].to_list()]
    )
    geometry, centres = geometry_columns(merged, areas[kind.key]), shapely.centroid(merged)
    parents = {"bzr_id": 6, "pgr_id": 4} if kind.source_key == "plr_id" else {}
    parents |= {} if kind.key == "plz" else {"bezirk_id": 2}
    areas = areas.drop("parts").with_columns(
        *(pl.col(kind.key).str.head(width).alias(name) for name, width in parents.items() if width < kind.width),
        *geometry.select("geometry_type", "geometry_coordinates"),
        area_km2=(geometry["area_m2"] / 1e6).round(4),
        centre_lon=shapely.get_x(centres).round(5),
        centre_lat=shapely.get_y(centres).round(5),
    )
    return Entry(file=CachedFile.write(folder / "areas", parquet_bytes(areas)))


def describe_areas(name: str, frame: pl.DataFrame) -> TableInfo:
    """A built-in table's keys are known, so they are not left to inference."""
    edition = AREA_TABLES[name].area.edition
    areas = {table.key: table.area for table in AREA_TABLES.values() if table.area.edition in (None, edition)}
    areas["bezirk"] = areas["bezirk_id"]

    def column(cells: pl.Series) -> Column:
        kind = value_type(cells.dtype)
        if cells.name == "area_km2":
            return Column(cells.name, kind, Role.MEASURE, say("label-area"), "km²", adds_up=AddsUp.STOCK)
        if cells.name in areas:
            return Column(cells.name, kind, Role.KEY, area=areas[cells.name])
        return Column(cells.name, kind, Role.COORDINATE if kind.is_numeric else Role.CATEGORY)

    return TableInfo(name, "", frame.height, tuple(map(column, frame)))


class Areas:
    def __init__(self, settings: Settings, layers: Layers, store: Store, workers: WorkerPool) -> None:
        self._url = settings.geo_url.rstrip("/")
        self._layers = layers
        self._store = store
        self._workers = workers
        self._trouble: TTLCache[str, Listing] = TTLCache(1, _PAUSE_AFTER_TROUBLE_SECONDS)

    async def layer(
        self, name: str, where: Where | None = None, window: tuple[int, int] | None = None
    ) -> Found[StoredTable]:
        """A layer of Berlin's own services, named as `service:layer`."""
        url = f"{self._url}/{name.partition(':')[0]}"
        return await self._layers.get(LayerRequest(url, name, where=where, window=window))

    async def get(self, name: str) -> CachedFile:
        kind = AREA_TABLES[name]
        try:
            layer = (await self.layer(kind.layer)).entry
        except DamagedEntry:
            raise
        except Failure as failure:
            raise Upstream("area-layer-unavailable", name=name, areas=kind.label, cause=failure.cause) from None

        async def make(folder: Path, _old: Entry | None) -> Entry:
            return await self._workers.run(store_areas, layer.file, kind, folder)

        return (
            await self._store.get(
                digest("area table", name, layer.file), Entry, say("status-areas", areas=kind.label), make
            )
        ).entry.file

    async def crosswalk(self) -> Found[Entry]:
        old, new = await together(self.get("planungsraeume_2019"), self.get("planungsraeume"))

        async def weighted_by(blocks: CachedFile | None) -> Found[Entry]:
            async def make(folder: Path, _old: Entry | None) -> Entry:
                return await self._workers.run(store_crosswalk, old, new, blocks, folder)

            return await self._store.get(digest(CROSSWALK, old, new, blocks), Entry, say("status-crosswalk"), make)

        try:
            return await weighted_by((await self.layer(BLOCKS)).entry.file)
        except DamagedEntry:
            raise
        except Failure as failure:
            by_area = warning("crosswalk-by-area", cause=failure.cause).lacking(BLOCKS)
            return replace(await weighted_by(None), remarks=(by_area,))

    async def locate(self, table: StoredTable) -> Found[Located]:
        """The table's file with geo_bezirk_id and geo_plr_id filled in; or as it is, and why."""
        if not (trouble := self._trouble.get("")):
            try:
                async with asyncio.timeout(_LOCATING_PATIENCE_SECONDS):
                    districts, planning_areas = await together(self.get("bezirke"), self.get("planungsraeume"))
            except DamagedEntry:
                raise
            except TimeoutError:
                trouble = sentences(say("areas-still-loading"))
            except Failure as failure:
                trouble = self._trouble[""] = failure.cause
        if trouble:
            unlocated = warning("not-located", "geo_bezirk_id", "geo_plr_id", cause=trouble).lacking(AREA_KEYS)
            return Found(Located(file=table.file), True, (unlocated,))

        async def make(folder: Path, _old: Located | None) -> Located:
            return await self._workers.run(store_located, table.file, table.info, districts, planning_areas, folder)

        key = digest("located", table.file, districts, planning_areas)
        return await self._store.get(key, Located, say("status-locating"), make)
