"""Berlin's area layers, as tables for joins, for locating features, and for maps."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import shapely
from cachetools import TTLCache

from app.berlin.districts import district_id
from app.cache.files import CachedFile, Entry, digest
from app.cache.store import Store
from app.core.failures import DamagedEntry, Failure, Upstream
from app.core.settings import Settings
from app.geo.shapes import geometry_columns, made_valid, shapes_of
from app.tables.layers import LayerRequest, Layers
from app.tables.parquet import StoredTable, frame_of, parquet_bytes, store_located
from app.workers.flights import together
from app.workers.pool import WorkerPool

_PAUSE_AFTER_TROUBLE_SECONDS = 60
_LOCATING_PATIENCE_SECONDS = 15


@dataclass(frozen=True)
class AreaKind:
    label: str
    layer: str
    key: str
    """The key's column here."""
    width: int
    source_key: str
    names: dict[str, str]
    """Columns here, and the attributes that they come from; the first is the area's own name."""


_PLR_2021, _PLR_2019 = "lor_2021:a_lor_plr_2021", "lor_2019:a_lor_plr_2019"
_PGR_NAMES = {"pgr_name": "pgr_name"}
_BZR_NAMES = {"bzr_name": "bzr_name"} | _PGR_NAMES
# The upper LOR levels are merged from the Planungsräume, so that all levels agree to the metre.
AREA_KINDS = {
    "bezirke": AreaKind("Bezirke", "alkis_bezirke:bezirksgrenzen", "bezirk_id", 2, "gem", {"bezirk": "namgem"}),
    "ortsteile": AreaKind("Ortsteile", "alkis_ortsteile:ortsteile", "ortsteil_id", 4, "sch", {"ortsteil": "nam"}),
    "planungsraeume": AreaKind(
        "Planungsräume (LOR 2021)", _PLR_2021, "plr_id", 8, "plr_id", {"plr_name": "plr_name"} | _BZR_NAMES
    ),
    "bezirksregionen": AreaKind("Bezirksregionen (LOR 2021)", _PLR_2021, "bzr_id", 6, "plr_id", _BZR_NAMES),
    "prognoseraeume": AreaKind("Prognoseräume (LOR 2021)", _PLR_2021, "pgr_id", 4, "plr_id", _PGR_NAMES),
    "planungsraeume_2019": AreaKind(
        "Planungsräume (LOR bis 2020)", _PLR_2019, "plr_id", 8, "plr_id", {"plr_name": "plr_name"}
    ),
    "bezirksregionen_2019": AreaKind("Bezirksregionen (LOR bis 2020)", _PLR_2019, "bzr_id", 6, "plr_id", {}),
    "prognoseraeume_2019": AreaKind("Prognoseräume (LOR bis 2020)", _PLR_2019, "pgr_id", 4, "plr_id", {}),
    "postleitzahlen": AreaKind("Postleitzahlgebiete", "postleitzahlen:postleitzahlen", "plz", 5, "plz", {}),
}


def store_areas(layer: CachedFile, kind: AreaKind, folder: Path) -> Entry:
    """One row for each area: key, names, parent keys, size, centre and outline."""
    frame = frame_of(layer)
    frame = frame.rename(str.lower)
    if kind.source_key not in frame:
        raise Upstream(f"The layer {kind.layer} lacks the attribute {kind.source_key}.")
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


class Areas:
    def __init__(self, settings: Settings, layers: Layers, store: Store, workers: WorkerPool) -> None:
        self._url = settings.geo_url.rstrip("/")
        self._layers = layers
        self._store = store
        self._workers = workers
        self._trouble: TTLCache[str, str] = TTLCache(1, _PAUSE_AFTER_TROUBLE_SECONDS)

    async def get(self, name: str) -> CachedFile:
        kind = AREA_KINDS[name]
        try:
            layer = (
                await self._layers.get(LayerRequest(f"{self._url}/{kind.layer.partition(':')[0]}", kind.layer))
            ).entry
        except DamagedEntry:
            raise
        except Failure as failure:
            raise Upstream(f"The area layer {name} could not be loaded. {failure}") from None

        async def make(folder: Path, _old: Entry | None) -> Entry:
            return await self._workers.run(store_areas, layer.file, kind, folder)

        return (await self._store.get(digest("areas", name, layer.file), Entry, f"preparing {name}", make)).entry.file

    async def locate(self, table: StoredTable) -> tuple[CachedFile, str | None]:
        """The table's file with geo_bezirk_id and geo_plr_id filled in; or as it is, and why."""
        if not (trouble := self._trouble.get("")):
            try:
                async with asyncio.timeout(_LOCATING_PATIENCE_SECONDS):
                    districts, planning_areas = await together(self.get("bezirke"), self.get("planungsraeume"))
            except DamagedEntry:
                raise
            except TimeoutError:
                trouble = "The area layers are still loading."
            except Failure as failure:
                trouble = self._trouble[""] = failure.message
        if trouble:
            return table.file, f"geo_bezirk_id and geo_plr_id are null for now; call again in a minute. {trouble}"

        async def make(folder: Path, _old: Entry | None) -> Entry:
            return await self._workers.run(store_located, table.file, districts, planning_areas, folder)

        key = digest("located", table.file, districts, planning_areas)
        return (await self._store.get(key, Entry, "finding each row's district", make)).entry.file, None
