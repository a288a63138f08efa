"""What the catalogue says: of one dataset, of a page of them, and of all."""

from dataclasses import dataclass

import numpy as np

from app.catalog.models import Dataset, Resource
from app.core.remarks import Remark
from app.search.filters import Filters
from app.service.services import Services
from app.tables.resources import ranked

_COMMONEST, _NEWEST = 10, 5


@dataclass(frozen=True)
class Details:
    dataset: Dataset
    usable: list[Resource]
    """Those worth trying as a table, best first."""
    others: list[Resource]
    wfs_twin: Dataset | None
    remarks: list[Remark]


@dataclass(frozen=True)
class DatasetPage:
    datasets: list[Dataset]
    total: int
    remarks: list[Remark]


@dataclass(frozen=True)
class Overview:
    datasets: int
    resources: int
    publishers: int
    readable: int
    age_seconds: float
    commonest: dict[str, list[tuple[str, int]]]
    """By facet."""
    newest: list[Dataset]
    remarks: list[Remark]


async def dataset_details(services: Services, dataset_id: str) -> Details:
    catalog = services.catalog
    dataset = await catalog.dataset(dataset_id)
    usable = ranked(dataset)
    others = [resource for resource in dataset.resources if resource not in usable]
    return Details(dataset, usable, others, catalog.wfs_twin(dataset), catalog.remarks)


async def list_datasets(services: Services, filters: Filters, offset: int, limit: int) -> DatasetPage:
    index = (await services.catalog.current()).index
    allowed = (index.datasets[number] for number in np.flatnonzero(index.facets.allowed(filters)))
    datasets = sorted(allowed, key=lambda dataset: dataset.name)
    return DatasetPage(datasets[offset : offset + limit], len(datasets), services.catalog.remarks)


async def portal_overview(services: Services) -> Overview:
    snapshot = await services.catalog.current()
    datasets, facets = snapshot.datasets, snapshot.index.facets.by_name
    everything = np.ones(len(datasets), dtype=bool)
    return Overview(
        datasets=len(datasets),
        resources=sum(len(dataset.resources) for dataset in datasets),
        publishers=len(facets["organization"].values),
        readable=int(snapshot.index.readable.sum()),
        age_seconds=snapshot.age,
        commonest={name: facet.commonest(everything, _COMMONEST) for name, facet in facets.items()},
        newest=sorted(datasets, key=lambda dataset: (dataset.released, dataset.modified), reverse=True)[:_NEWEST],
        remarks=services.catalog.remarks,
    )
