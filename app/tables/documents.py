"""From a resource to the texts in it that explain its dataset."""

from pathlib import Path

from pydantic import TypeAdapter

from app.cache.files import CachedFile, Entry, digest
from app.cache.store import Store
from app.catalog.models import Dataset, Resource
from app.core.failures import Failure, Unreadable
from app.core.messages import say
from app.readers.documents import Document, read_documents
from app.readers.parsed import ReadOptions
from app.tables.layers import LayerRequest, Layers
from app.tables.resources import describes_the_data, ranked
from app.tables.sources import Sources
from app.workers.pool import WorkerPool

_SAVED = TypeAdapter(list[Document])
_HOLD_LEGENDS = ("XLSX", "XLS", "ODS", "WFS", "ZIP", "SHP", "GTFS")


def documentation_of(dataset: Dataset) -> list[Resource]:
    """The resources that are there to explain the others."""
    return [
        resource
        for resource in dataset.resources
        if resource.url and (resource.format == "PDF" or describes_the_data(resource))
    ]


def explaining_resources(dataset: Dataset) -> list[Resource]:
    """Those, and the best file of data that can hold a legend."""
    own = documentation_of(dataset)
    return (
        own + [resource for resource in ranked(dataset) if resource.format in _HOLD_LEGENDS and resource not in own][:1]
    )


def store_documents(source: CachedFile, options: ReadOptions, is_documentation: bool, folder: Path) -> Entry:
    data = source.read()
    try:
        documents = read_documents(data, options, is_documentation)
    except (Failure, MemoryError, OSError):
        raise
    except Exception as error:
        raise Unreadable("unknown-form", exception=type(error).__name__) from error
    return Entry(file=CachedFile.write(folder / "documents", _SAVED.dump_json(documents)))


class Documents:
    def __init__(
        self, sources: Sources, layers: Layers, store: Store, workers: WorkerPool, options: ReadOptions
    ) -> None:
        self._sources = sources
        self._layers = layers
        self._store = store
        self._workers = workers
        self._options = options

    async def within(self, dataset: Dataset, resource: Resource) -> list[Document]:
        if resource.format == "WFS":
            layers = await self._layers.attribute_labels(LayerRequest(resource.url, None, dataset.plain_title))
            return [
                Document(layer, "\n".join(f"{name}: {label}" for name, label in labels))
                for layer, labels in layers.items()
                if labels
            ]
        source, is_documentation = (await self._sources.get(resource.url)).entry, describes_the_data(resource)

        async def make(folder: Path, _old: Entry | None) -> Entry:
            return await self._workers.run(store_documents, source.file, self._options, is_documentation, folder)

        key = digest("documents", source.content_id, is_documentation)
        return _SAVED.validate_json((await self._store.get(key, Entry, say("status-reading"), make)).entry.file.read())
