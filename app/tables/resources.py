"""Which of a dataset's resources to read."""

import re
from collections import Counter
from dataclasses import dataclass
from urllib.parse import unquote

from app.catalog.formats import READABLE
from app.catalog.models import Dataset, Resource, years_in
from app.core.failures import Failure, NotFound, Unreadable
from app.core.messages import Listing, Message, Text, listed, say
from app.core.spelling import fold, shorten
from app.tables.dating import Dated, dated

_FORMAT_WORDS = re.compile(rf"\b(?:{'|'.join(READABLE)}|excel|shape(?:file)?|datei|format|als|im)\b", re.I)
_DESCRIBES_THE_DATA = re.compile(r"beschreibung|metadaten|dokumentation|erlauterung|legende|codebook|readme|schema")
_SUFFIX = re.compile(r"\.[a-z]\w{1,6}(?=$|\?)", re.I)
_MOST_PAGES_TRIED = 2
_MOST_OFFERED = 4


def bare_name(resource: Resource) -> str:
    """A resource's name without the words that only give its format."""
    return " ".join(re.findall(r"[^\W_]+", _FORMAT_WORDS.sub("", resource.name)))


def label(resource: Resource) -> Text:
    if not resource.name:
        return resource.format
    return say("named-resource", name=shorten(resource.name, 80), format=resource.format)


def describes_the_data(resource: Resource) -> bool:
    return resource.is_documentation or bool(_DESCRIBES_THE_DATA.search(fold(resource.name)))


def ranked(dataset: Dataset) -> list[Resource]:
    """The resources worth trying, best first."""

    def rank(resource: Resource) -> tuple[bool, bool, bool, int, int]:
        preference = READABLE.index(resource.format) if resource.readable else len(READABLE)
        describes = describes_the_data(resource)
        is_service = resource.is_endpoint and resource.format == "WFS"
        return not resource.readable, describes, not is_service, -max(years_in(resource.name), default=0), preference

    usable = [resource for resource in dataset.resources if resource.url and resource.worth_trying]
    return sorted(usable, key=rank) if len(usable) > 1 else usable


def _only_pictures(twin: Dataset | None) -> Message:
    return say("wms-has-twin", id=twin.name, title=twin.plain_title) if twin else say("wms-only-pictures")


def nothing_readable(dataset: Dataset, twin: Dataset | None) -> Failure:
    links = tuple(f"{resource.format} {resource.url}" for resource in dataset.resources[:5])
    offered = say("dataset-offers", links=Listing(links, is_quoted=False, joint="; ")) if links else None
    return Unreadable("nothing-readable").adding(offered, _only_pictures(twin) if "WMS" in dataset.formats else None)


def labelled_as_pages(dataset: Dataset) -> list[Resource]:
    """The last resort: a link that is labelled HTML can give a table all the same."""
    pages = [r for r in dataset.resources if r.url and r.format == "HTML" and not r.is_documentation]
    return [] if "WMS" in dataset.formats else pages[:_MOST_PAGES_TRIED]


def with_id(dataset: Dataset, resource_id: str) -> Resource:
    if found := next((resource for resource in dataset.resources if resource.id == resource_id.strip()), None):
        return found
    raise NotFound("no-such-resource", id=resource_id, ids=listed((resource.id for resource in dataset.resources), 20))


def candidates(dataset: Dataset, resource_id: str | None, twin: Dataset | None) -> list[Resource]:
    """The resource to read, then those that may stand in for it: the same name in another format."""
    if resource_id:
        found = with_id(dataset, resource_id)
        if found.format == "WMS":
            way_on = _only_pictures(twin) if twin else offer(dataset, [found])
            raise Unreadable("resource-is-wms", url=found.url).adding(way_on)
        return [found]
    if not (usable := ranked(dataset)):
        return []
    best, *others = usable
    # Two files under one name and one label are more likely two parts or years than the same data.
    namesakes = [other for other in others if fold(bare_name(other)) == fold(bare_name(best))]
    same = [other for other in namesakes if (other.format, other.is_labelled) != (best.format, best.is_labelled)]
    return [best, *same[:2]]


def offer(dataset: Dataset, tried: list[Resource]) -> Message:
    others = [resource for resource in ranked(dataset) if resource not in tried][:_MOST_OFFERED]
    if not others:
        return say("dataset-page", url=dataset.page_url)
    each = (say("other-resource", label=label(resource), id=resource.id) for resource in others)
    return say("dataset-also-has", resources=listed(each, joint="; "))


def of_its_kind(dataset: Dataset, read: Resource) -> list[Resource]:
    """`read`, then the other files of data in its format: more years or districts, most likely."""
    others = {
        resource.url: resource
        for resource in ranked(dataset)
        if resource.format == read.format != "WFS" and resource.url != read.url and not describes_the_data(resource)
    }
    return [read, *others.values()]


def _file_name(resource: Resource) -> str:
    return unquote(re.split("[?#]", resource.url)[0].rstrip("/").rpartition("/")[2])


def title(resource: Resource) -> str:
    """Its name without the format; or that of its file, if it has no name or only the file tells the year."""
    named = " ".join(_FORMAT_WORDS.sub("", resource.name).split()).strip(" .,:-()")
    stem = _SUFFIX.sub("", _file_name(resource))
    return named if named and (dated(named).years or not dated(stem).years) else stem


@dataclass(frozen=True)
class DataFile:
    """The same data, in each of the formats that it comes in."""

    name: str
    """No other file of its dataset has it."""
    formats: tuple[Resource, ...]

    @property
    def date(self) -> Dated:
        return dated(title(self.formats[0]))


def _same_data(usable: list[Resource]) -> list[list[Resource]]:
    """Namesakes in different formats are the same data. Where a format has a name twice, only their URLs tell."""
    names = {r: (fold(bare_name(r)) or fold(title(r)), dated(title(r)).years) for r in usable}
    counts = Counter((names[resource], resource.format, resource.is_labelled) for resource in usable)
    shared = {name for (name, _, _), count in counts.items() if count > 1}
    groups: dict[object, list[Resource]] = {}
    for resource, name in names.items():
        if resource.format == "WFS":
            key: object = resource.url.partition("?")[0]
        else:
            key = _SUFFIX.sub("", resource.url) if name in shared else name
        groups.setdefault(key, []).append(resource)
    return list(groups.values())


def data_files(dataset: Dataset, first: Resource | None = None) -> list[DataFile]:
    """The dataset's distinct files, that of `first` or else the best one leading.

    Files beside a WFS are excerpts or copies of it, so services and files are never listed together.
    """
    if not (usable := [first, *ranked(dataset)] if first else ranked(dataset)):
        return []
    by_url = {usable[0].url: usable[0]}
    for resource in usable:
        if (resource.format == "WFS") == (usable[0].format == "WFS") and not describes_the_data(resource):
            by_url.setdefault(resource.url, resource)
    groups = _same_data(list(by_url.values()))
    names = [group[0].name or _file_name(group[0]) for group in groups]
    for detail in (_file_name, lambda resource: resource.id):
        counts = Counter(names)
        names = [
            f"{name} ({detail(group[0])})" if counts[name] > 1 and detail(group[0]) != name else name
            for name, group in zip(names, groups, strict=True)
        ]
    return [DataFile(name, tuple(group)) for name, group in zip(names, groups, strict=True)]
