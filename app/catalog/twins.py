"""A WMS shows pictures of data that a WFS serves, often as a dataset of its own."""

import re
from collections.abc import Sequence

from app.catalog.models import Dataset

_SERVICES = {kind: re.compile(rf"/services/{kind}/([\w.-]+)") for kind in ("wms", "wfs")}


def _services(dataset: Dataset, kind: str) -> list[str]:
    """The X of each /services/wms/X, or of each /services/wfs/X."""
    found = (_SERVICES[kind].search(resource.url.lower()) for resource in dataset.resources)
    return [service[1] for service in found if service]


def wfs_twins(datasets: Sequence[Dataset]) -> dict[str, Dataset]:
    """For each dataset of map pictures, by its id, the WFS dataset with the same service name, or else title."""
    with_data = [dataset for dataset in datasets if "WFS" in dataset.formats and dataset.readable]
    by_title = {dataset.plain_title: dataset for dataset in with_data}
    by_service = {service: dataset for dataset in with_data for service in _services(dataset, "wfs")}
    twins = {}
    for dataset in datasets:
        if "WMS" not in dataset.formats or "WFS" in dataset.formats:
            continue
        services, namesake = _services(dataset, "wms"), by_title.get(dataset.plain_title)
        # One service can stand behind several datasets, and then the title tells which.
        if namesake and set(services) & set(_services(namesake, "wfs")):
            twins[dataset.id] = namesake
        elif twin := next((by_service[service] for service in services if service in by_service), namesake):
            twins[dataset.id] = twin
    return twins
