"""What the catalogue says: of one dataset, of a page of them, and of all."""

from dataclasses import dataclass

import numpy as np

from app.catalog.models import Dataset, Resource
from app.core.remarks import Remark
from app.search.access import Access, Availability
from app.search.filters import FACET_NAMES, FacetName, Filters, passing_all
from app.service.kin import all_years_of, stand_in_for
from app.service.search import filter_remarks
from app.service.services import Services
from app.tables.resources import ranked

_NEWEST = 5


@dataclass(frozen=True)
class Details:
    dataset: Dataset
    usable: list[Resource]
    """Those worth trying as a table, best first."""
    others: list[Resource]
    wfs_twin: Dataset | None
    availability: Availability
    stand_in: Dataset | None
    """If it cannot answer: a twin or another year that can."""
    all_years: tuple[int, int] | None
    """The first and last year of its series, for `years`."""
    remarks: list[Remark]


@dataclass(frozen=True)
class DatasetPage:
    datasets: list[Dataset]
    total: int
    availability: list[Availability]
    """Of each of those datasets."""
    remarks: list[Remark]


@dataclass(frozen=True)
class Overview:
    datasets: int
    resources: int
    publishers: int
    readable: int
    """Those that open, or may."""
    by_access: dict[Access, int]
    tables_indexed: int
    age_seconds: float
    commonest: dict[FacetName, list[tuple[str, int]]]
    """All the values of each facet, with their numbers of datasets."""
    newest: list[Dataset]
    remarks: list[Remark]


async def dataset_details(services: Services, dataset_id: str) -> Details:
    catalog = services.catalog
    dataset = await catalog.dataset(dataset_id)
    index = await services.index()
    usable = ranked(dataset)
    others = [resource for resource in dataset.resources if resource not in usable]
    return Details(
        dataset=dataset,
        usable=usable,
        others=others,
        wfs_twin=catalog.wfs_twin(dataset),
        availability=index.of(dataset),
        stand_in=stand_in_for(index, dataset),
        all_years=all_years_of(index, dataset),
        remarks=catalog.remarks,
    )


async def list_datasets(services: Services, filters: Filters, offset: int, limit: int) -> DatasetPage:
    index = await services.index()
    passes = passing_all(np.ones(len(index.datasets), dtype=bool), index.facets.passing(filters, index.can_answer))
    datasets = sorted((index.datasets[number] for number in np.flatnonzero(passes)), key=lambda dataset: dataset.name)
    page = datasets[offset : offset + limit]
    remarks = [*services.catalog.remarks, *filter_remarks(index, filters)]
    return DatasetPage(page, len(datasets), [index.of(dataset) for dataset in page], remarks)


async def portal_overview(services: Services) -> Overview:
    index, snapshot = await services.index(), await services.catalog.current()
    datasets, facets = index.datasets, index.facets
    everything = np.ones(len(datasets), dtype=bool)
    return Overview(
        datasets=len(datasets),
        resources=sum(len(dataset.resources) for dataset in datasets),
        publishers=len(facets["organization"].values),
        readable=int(index.can_answer.sum()),
        by_access=index.counts(),
        tables_indexed=int((index.dataset_of_table >= 0).sum()),
        age_seconds=snapshot.age,
        commonest={name: facets[name].datasets(everything) for name in FACET_NAMES},
        newest=sorted(datasets, key=lambda dataset: (dataset.released, dataset.modified), reverse=True)[:_NEWEST],
        remarks=services.catalog.remarks,
    )
