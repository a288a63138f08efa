"""The one path from a table's address to its rows."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from app.cache.files import digest
from app.cache.store import SOURCE_TROUBLE, Found, Store
from app.catalog.copy import Catalog
from app.catalog.models import Dataset, Resource
from app.core.failures import Busy, DamagedEntry, Failure, Invalid, NotFound, Unreadable, Upstream
from app.core.filters import Where
from app.core.messages import say
from app.core.remarks import warning
from app.geo.shapes import GEOMETRY_COLUMNS
from app.readers.parsed import ReadOptions
from app.tables import resources
from app.tables.address import ALL, TableRef
from app.tables.areas import Areas
from app.tables.defaults import defaults_taken
from app.tables.editions import SeriesFinder, years_of_series
from app.tables.layers import LayerRequest, Layers
from app.tables.parquet import StoredTable, store_file
from app.tables.sources import Sources
from app.tables.stack.stacker import Stacker
from app.tables.table import Table
from app.tables.views import View
from app.workers.pool import WorkerPool

__all__ = ["Table", "Tables"]


def _for_the_service(conditions: Where) -> Where:
    """A WFS knows neither the columns that are made here, nor all that is shown here as null, such as "" and "-"."""

    def is_derived(column: str) -> bool:
        return column.lower() in (*GEOMETRY_COLUMNS, "table_name") or column.endswith(" (number)")

    return {name: values for name, values in conditions.items() if not is_derived(name) and None not in values}


_TINY_FILE_BYTES = 300_000


class Tables:
    def __init__(
        self,
        catalog: Catalog[Any],
        sources: Sources,
        layers: Layers,
        areas: Areas,
        store: Store,
        workers: WorkerPool,
        options: ReadOptions,
    ) -> None:
        self._catalog = catalog
        self._sources = sources
        self._layers = layers
        self._areas = areas
        self._store = store
        self._workers = workers
        self._options = options
        self._series = SeriesFinder(catalog)
        # Looked up at each call, so that the parts of a stack pass through whatever wraps `load`.
        self._stacker = Stacker(lambda ref, window: self.load(ref, window), store, workers, options)

    async def load(self, ref: TableRef, window: tuple[int, int] | None = None) -> Table:
        """With `window`, an offset and a limit, a large WFS layer is not loaded whole."""
        dataset = await self._catalog.dataset(ref.dataset_id)
        series = await self._series.series_of(dataset)
        if ref.spans_files or ref.table == ALL:
            return await self._stacker.stack(ref, dataset, series)
        resource, found = await self._first_alive(dataset, ref, window)
        stored, info = found.entry, found.entry.info
        file, remarks = stored.file, [*found.remarks, *info.remarks]
        remarks[:0] = defaults_taken(ref, dataset, resource, info)
        if info.has_geometry:
            located = await self._areas.locate(stored)
            file, info = located.entry.file, replace(info, misplaced=located.entry.misplaced)
            remarks += [*located.remarks, *(crossing.remark for crossing in located.entry.crossings)]
        elif ref.bbox:
            raise Invalid("bbox-without-geometry")
        remote = _for_the_service(ref.conditions) if info.format == "WFS" else {}
        if remote and not info.rows and not stored.sample_of:
            remarks.append(warning("no-feature-matches"))
        where = {name: values for name, values in ref.conditions.items() if name not in remote}
        view = View(file, where, None if stored.sample_of else ref.box, info.former_names)
        info = replace(info, remarks=tuple(remarks))
        years = years_of_series(series, dataset, resource, info)
        return Table(ref, dataset, resource, info, view, stored.fetched_at, found.cached, stored.sample_of, years)

    async def _first_alive(
        self, dataset: Dataset, ref: TableRef, window: tuple[int, int] | None
    ) -> tuple[Resource, Found[StoredTable]]:
        twin = self._catalog.wfs_twin(dataset)
        if not (candidates := resources.candidates(dataset, ref.resource_id, twin)):
            for page in resources.labelled_as_pages(dataset):
                try:
                    return await self._first_alive_of([page], dataset, ref, window)
                except DamagedEntry:
                    raise
                except (Unreadable, Upstream):
                    continue
            raise resources.nothing_readable(dataset, twin)
        return await self._first_alive_of(candidates, dataset, ref, window)

    async def _first_alive_of(
        self, candidates: list[Resource], dataset: Dataset, ref: TableRef, window: tuple[int, int] | None
    ) -> tuple[Resource, Found[StoredTable]]:
        best, cause = candidates[0], None
        for resource in candidates:
            try:
                found = await self._read(dataset, resource, ref, window)
            except (DamagedEntry, Invalid, NotFound, Busy):
                raise
            except Failure as failure:
                cause = cause or failure
                if isinstance(failure, SOURCE_TROUBLE):
                    continue
                break
            if not cause:
                return resource, found
            swap = warning("stand-in", dead=resources.label(best), label=resources.label(resource), cause=cause.cause)
            return resource, replace(found, remarks=(swap, *found.remarks))
        assert cause
        raise cause.adding(say("resource-tried", id=best.id, url=best.url), resources.offer(dataset, [best]))

    async def _read(
        self, dataset: Dataset, resource: Resource, ref: TableRef, window: tuple[int, int] | None
    ) -> Found[StoredTable]:
        self._workers.warm()
        source = None if resource.format == "WFS" else await self._sources.get(resource.url)
        if source is None or source.entry.is_wfs:
            remote = _for_the_service(ref.conditions)
            window = window if len(remote) == len(ref.conditions) else None
            return await self._layers.get(
                LayerRequest(resource.url, ref.table, dataset.plain_title, remote, ref.box, window)
            )
        options = replace(self._options, years=dataset.years)

        async def parse(folder: Path, _old: StoredTable | None) -> StoredTable:
            run = self._workers.run_light if source.entry.file.size < _TINY_FILE_BYTES else self._workers.run
            return await run(store_file, source.entry.file, ref.table, options, folder)

        found = await self._store.get(
            digest("table", source.entry.content_id, ref.table, options), StoredTable, say("status-reading"), parse
        )
        stored = found.entry.model_copy(update={"fetched_at": source.entry.fetched_at})
        return Found(stored, found.cached, source.remarks)
