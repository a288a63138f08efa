"""Berlin's area layers, as tables for joins, for locating features, and for maps."""

import asyncio
from dataclasses import replace
from pathlib import Path

from cachetools import TTLCache

from app.berlin.area_tables import AREA_TABLES
from app.cache.files import CachedFile, Entry, digest
from app.cache.store import Found, Store
from app.core.failures import DamagedEntry, Failure, Upstream
from app.core.filters import Where
from app.core.messages import Listing, say, sentences
from app.core.remarks import warning
from app.core.settings import Settings
from app.tables.area_frames import store_areas
from app.tables.crosswalk import BLOCKS, CROSSWALK, store_crosswalk
from app.tables.layers import LayerRequest, Layers
from app.tables.locating import Located, store_located
from app.tables.parquet import StoredTable
from app.workers.flights import together
from app.workers.pool import WorkerPool

_PAUSE_AFTER_TROUBLE_SECONDS = 60
AREA_KEYS = "area keys"
_LOCATING_PATIENCE_SECONDS = 15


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
