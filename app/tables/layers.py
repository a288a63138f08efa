"""WFS layers as cached tables."""

import asyncio
import time
from dataclasses import dataclass, replace
from pathlib import Path

from cachetools import LRUCache

from app.cache.files import digest
from app.cache.store import Found, Store
from app.core.failures import NoData, Upstream
from app.core.filters import Where
from app.core.messages import listed, say, sentences
from app.core.remarks import Fix, warning
from app.core.settings import Settings
from app.core.table import Sibling
from app.geo.crs import Box
from app.net.client import HttpClient
from app.readers.choice import is_pattern, matching, no_such_table
from app.readers.parsed import ReadOptions
from app.tables.defaults import advice_to_stack
from app.tables.parquet import StoredTable, store_pages, store_stack
from app.tables.sources import Sources
from app.tables.unfinished import UnfinishedLoads
from app.wfs.client import LayerClient, layer_in_url, request_url
from app.wfs.documents import Capabilities, Layer, fitting_layers, read_attributes, read_capabilities, service_document
from app.wfs.query import LayerQuery
from app.workers.flights import together
from app.workers.pool import WorkerPool

# A layer that its service will not count is loaded whole even for a preview, unless it is known to have more pages.
_MOST_PAGES_FOR_A_COUNT = 10
_MOST_LAYERS_DESCRIBED = 6


@dataclass(frozen=True)
class LayerRequest:
    url: str
    table: str | None
    title: str = ""
    where: Where | None = None
    bbox: Box | None = None
    window: tuple[int, int] | None = None
    """Offset and limit of a preview, for which one page of a large layer will do."""
    is_sample: bool = False
    """The window alone is fetched, whatever the layer's size."""


def _chosen(capabilities: Capabilities, request: LayerRequest) -> list[Layer]:
    """For a pattern, all that match. With no table named, the default and its rivals."""
    by_name = {layer.name: layer for layer in capabilities.layers}
    if not request.table:
        linked = matching(list(by_name), layer_in_url(request.url) or "")
        return [by_name[linked[0]]] if linked else fitting_layers(capabilities.layers, request.title)
    by_title = [layer for layer in capabilities.layers if layer.title == request.table][:1]
    if found := [by_name[name] for name in matching(list(by_name), request.table)] or by_title:
        return found
    raise no_such_table(request.table, list(by_name))


class Layers:
    def __init__(
        self,
        settings: Settings,
        http: HttpClient,
        sources: Sources,
        store: Store,
        workers: WorkerPool,
        options: ReadOptions,
    ) -> None:
        self._settings = settings
        self._http = http
        self._sources = sources
        self._store = store
        self._workers = workers
        self._options = options
        self._capabilities: LRUCache[str, Capabilities] = LRUCache(200)
        self._unfinished = UnfinishedLoads(store.cache, settings.wfs_resume_seconds)

    def close(self) -> None:
        self._unfinished.close()

    async def get(self, request: LayerRequest) -> Found[StoredTable]:
        capabilities = await self._describe(request.url)
        layers = _chosen(capabilities, request)
        if is_pattern(request.table):
            found = await self._stacked(replace(request, window=None), capabilities, layers)
        else:
            found = await self._layer(request, capabilities, layers[0])
        if not request.table and len(layers) > 1:
            names = listed((layer.name for layer in layers[1:]), 4)
            advice, fix = advice_to_stack((layer.title or layer.name for layer in layers), Fix(table="*"))
            several = warning(
                "one-of-several-layers", name=layers[0].name, count=len(layers), others=names, advice=sentences(advice)
            )
            found = replace(found, remarks=(*found.remarks, replace(several, fix=fix)))
        siblings = tuple(Sibling(layer.name, title=layer.title) for layer in capabilities.layers)
        return replace(found, entry=found.entry.with_info(siblings=siblings if len(siblings) > 1 else ()))

    async def attribute_labels(self, request: LayerRequest) -> dict[str, tuple[tuple[str, str], ...]]:
        """Of the layers that the request may mean, without loading any."""
        capabilities = await self._describe(request.url)
        labels = {}
        for layer in _chosen(capabilities, request)[:_MOST_LAYERS_DESCRIBED]:
            url = request_url(request.url, "DescribeFeatureType", {"typeNames": layer.name})
            schema = (await self._sources.get(url, is_service=True)).entry.file
            labels[layer.name] = read_attributes(service_document(schema.read())).labels
        return labels

    async def _describe(self, url: str) -> Capabilities:
        try:
            source = (await self._sources.get(request_url(url, "GetCapabilities"), is_service=True)).entry
        except NoData as failure:
            raise Upstream("service-may-be-down", cause=failure.cause) from None
        if source.content_id not in self._capabilities:
            try:
                self._capabilities[source.content_id] = await asyncio.to_thread(
                    lambda: read_capabilities(source.file.read())
                )
            except Upstream:
                self._store.cache.discard(source.file.path)
                raise
        return self._capabilities[source.content_id]

    async def _stacked(
        self, request: LayerRequest, capabilities: Capabilities, layers: list[Layer]
    ) -> Found[StoredTable]:
        parts: list[Found[StoredTable]] = []
        for start in range(0, len(layers), 2):
            parts += await together(*(self._layer(request, capabilities, layer) for layer in layers[start : start + 2]))
        tables = [part.entry for part in parts]

        async def make(folder: Path, _old: StoredTable | None) -> StoredTable:
            stacked = await self._workers.run(store_stack, tables, folder)
            return stacked.with_info(name=request.table).model_copy(
                update={"fetched_at": min(t.fetched_at for t in tables)}
            )

        found = await self._store.get(
            digest("stack", [t.file for t in tables]), StoredTable, say("status-stacking"), make
        )
        return replace(found, remarks=tuple(remark for part in parts for remark in part.remarks))

    async def _layer(self, request: LayerRequest, capabilities: Capabilities, layer: Layer) -> Found[StoredTable]:
        settings, cache = self._settings, self._store.cache
        whole_key = digest(
            "layer", request_url(request.url, "GetFeature"), layer.name, request.where or None, request.bbox
        )
        whole = cache.get(whole_key, StoredTable) if request.window else None
        # An outdated large layer is not loaded again just for a preview.
        usable = whole and (
            time.time() - whole.fetched_at < settings.wfs_fresh_seconds
            or whole.info.rows <= settings.wfs_preview_features
        )
        window = None if usable else request.window

        key = digest(whole_key, window) if window else whole_key

        async def make(folder: Path, _old: StoredTable | None) -> StoredTable:
            self._workers.warm()
            with self._unfinished.resumed(key) as arrived:
                client = LayerClient(settings, self._http, self._workers, request.url, capabilities, layer, arrived)
                query = LayerQuery(settings, client, self._options)
                await query.count(request.where or {}, request.bbox)
                sampled = window is not None and (request.is_sample or self._is_large(query))
                pages = await query.window(*window) if window and sampled else await query.all_pages()
                table = await self._workers.run(store_pages, pages, query.expected, folder)
            if sampled and query.total is None:
                table = table.with_info(remarks=(*table.info.remarks, warning("count-is-capped", count=query.at_least)))
            table = table.with_info(name=layer.name).model_copy(
                update={"fetched_at": time.time(), "sample_of": query.at_least if sampled else None}
            )
            return cache.put(whole_key, table) if window and not sampled else table

        return await self._store.get(
            key, StoredTable, say("status-layer", layer=layer.name), make, settings.wfs_fresh_seconds
        )

    def _is_large(self, query: LayerQuery) -> bool:
        if query.total is None:
            return query.at_least > _MOST_PAGES_FOR_A_COUNT * self._settings.wfs_page_size
        return query.total > self._settings.wfs_preview_features
