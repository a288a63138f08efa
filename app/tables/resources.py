"""Which of a dataset's resources to read."""

import re

from app.catalog.formats import READABLE
from app.catalog.models import Dataset, Resource, years_in
from app.core.failures import Failure, NotFound, Unreadable
from app.core.spelling import fold, listing, shorten

_FORMAT_WORDS = re.compile(rf"\b(?:{'|'.join(READABLE)}|excel|shape(?:file)?|datei|format|als|im)\b", re.I)
_DESCRIBES_THE_DATA = re.compile(r"beschreibung|metadaten|dokumentation|erlauterung|legende|codebook|readme|schema")
_MOST_PAGES_TRIED = 2


def bare_name(resource: Resource) -> str:
    """A resource's name without the words that only give its format."""
    return " ".join(re.findall(r"[^\W_]+", _FORMAT_WORDS.sub("", resource.name)))


def label(resource: Resource) -> str:
    return f'"{shorten(resource.name, 80)}" ({resource.format})' if resource.name else resource.format


def ranked(dataset: Dataset) -> list[Resource]:
    """The resources worth trying, best first."""

    def rank(resource: Resource) -> tuple[bool, bool, bool, int, int]:
        preference = READABLE.index(resource.format) if resource.readable else len(READABLE)
        describes = bool(_DESCRIBES_THE_DATA.search(fold(resource.name)))
        is_service = resource.is_endpoint and resource.format == "WFS"
        return not resource.readable, describes, not is_service, -max(years_in(resource.name), default=0), preference

    return sorted((resource for resource in dataset.resources if resource.url and resource.worth_trying), key=rank)


def _only_pictures(twin: Dataset | None) -> str:
    if twin:
        return f'A WMS serves map images only. The data behind it is dataset_id="{twin.name}".'
    return 'A WMS serves map images only; search for the same title with format="WFS".'


def nothing_readable(dataset: Dataset, twin: Dataset | None) -> Failure:
    links = "; ".join(f"{resource.format} {resource.url}" for resource in dataset.resources[:5])
    refusal = Unreadable(f"The dataset has nothing that can be read as a table. It offers: {links or 'no resources'}.")
    return refusal.adding(_only_pictures(twin)) if "WMS" in dataset.formats else refusal


def labelled_as_pages(dataset: Dataset) -> list[Resource]:
    """The last resort: a link that is labelled HTML can give a table all the same."""
    pages = [r for r in dataset.resources if r.url and r.format == "HTML" and not r.is_documentation]
    return [] if "WMS" in dataset.formats else pages[:_MOST_PAGES_TRIED]


def candidates(dataset: Dataset, resource_id: str | None, twin: Dataset | None) -> list[Resource]:
    """The resource to read, then those that may stand in for it: the same name in another format."""
    if resource_id:
        if found := [resource for resource in dataset.resources if resource.id == resource_id.strip()]:
            if found[0].format == "WMS":
                way_on = _only_pictures(twin) if twin else offer(dataset, found)
                raise Unreadable(f"The resource is a WMS, with no data: {found[0].url} {way_on}")
            return found[:1]
        ids = listing((resource.id for resource in dataset.resources), 20) or "none"
        raise NotFound(f'The dataset has no resource "{resource_id}". Its resources are: {ids}.')
    if not (usable := ranked(dataset)):
        return []
    best, *others = usable
    # Two files under one name and one label are more likely two parts or years than the same data.
    namesakes = [other for other in others if fold(bare_name(other)) == fold(bare_name(best))]
    same = [other for other in namesakes if (other.format, other.is_labelled) != (best.format, best.is_labelled)]
    return [best, *same[:2]]


def offer(dataset: Dataset, tried: list[Resource]) -> str:
    others = [resource for resource in ranked(dataset) if resource not in tried][:4]
    calls = "; ".join(f'{label(resource)}: resource_id="{resource.id}"' for resource in others)
    return f"This dataset also has {calls}." if others else f"The dataset's page is {dataset.page_url}"
