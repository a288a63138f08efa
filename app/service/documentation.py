"""The text that explains a dataset: whole and page by page, or only the passages with certain words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from app.catalog.models import Dataset, Resource
from app.core.failures import DamagedEntry, Failure, NotFound
from app.core.messages import listed, say
from app.core.remarks import Remark, note
from app.core.spelling import fold
from app.service.services import Services
from app.tables.documents import explaining_resources
from app.tables.resources import label
from app.workers.flights import together

_MOST_RESOURCES = 8
# A word in a heading is explained in the lines below it.
_LINES_BEFORE, _LINES_AFTER = 1, 8
_LONGEST_LINE = 1_500


@dataclass(frozen=True)
class Passage:
    resource: Resource
    part: str
    """The sheet, member or layer, if it is not the whole resource."""
    lines: Sequence[str]


@dataclass(frozen=True)
class Documentation:
    dataset: Dataset
    passages: list[Passage]
    """From the offset on."""
    lines: int
    """Of all of them. An offset counts these."""
    remarks: list[Remark]


def _lines(text: str) -> list[str]:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [line[at : at + _LONGEST_LINE] for line in lines for at in range(0, len(line), _LONGEST_LINE)]


def _with_words(passage: Passage, words: Sequence[str], needs_all: bool) -> Iterator[Passage]:
    folded = [fold(line) for line in passage.lines]
    # A short word, such as a code, must stand by itself; a longer one may be part of a compound.
    patterns = [
        re.compile(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])" if len(word) < 4 else re.escape(word))
        for word in words
    ]
    start = end = 0
    for at in (at for at, line in enumerate(folded) if any(pattern.search(line) for pattern in patterns)):
        around = range(max(0, at - _LINES_BEFORE), min(len(folded), at + _LINES_AFTER + 1))
        if needs_all and not all(any(pattern.search(folded[near]) for near in around) for pattern in patterns):
            continue
        if around.start > end:
            yield from [replace(passage, lines=passage.lines[start:end])] if end else []
            start = around.start
        end = around.stop
    yield from [replace(passage, lines=passage.lines[start:end])] if end else []


def _found(passages: list[Passage], find: str) -> tuple[list[Passage], list[Remark]]:
    words = re.findall(r"\w+", fold(find))
    if with_all := [part for passage in passages for part in _with_words(passage, words, needs_all=True)]:
        return with_all, []
    with_some = [part for passage in passages for part in _with_words(passage, words, needs_all=False)]
    return with_some, [note("passages-have-some-words") if with_some else note("no-passage-has-words", words=find)]


def _from(passages: list[Passage], offset: int) -> list[Passage]:
    rest = []
    for passage in passages:
        if lines := passage.lines[max(offset, 0) :]:
            rest.append(replace(passage, lines=lines))
        offset -= len(passage.lines)
    return rest


async def _passages(services: Services, dataset: Dataset, resource: Resource) -> list[Passage] | Failure:
    try:
        documents = await services.documents.within(dataset, resource)
    except DamagedEntry:
        raise
    except Failure as failure:
        return failure
    return [Passage(resource, document.name, _lines(document.text)) for document in documents]


async def read_documentation(
    services: Services, dataset_id: str, resource_id: str | None, find: str | None, offset: int
) -> Documentation:
    dataset = await services.catalog.dataset(dataset_id)
    resources = (
        [r for r in dataset.resources if r.id == resource_id.strip()] if resource_id else explaining_resources(dataset)
    )
    if resource_id and not resources:
        raise NotFound("no-such-resource", id=resource_id, ids=listed((r.id for r in dataset.resources), 20))
    read, unread = resources[:_MOST_RESOURCES], resources[_MOST_RESOURCES:]
    outcomes = await together(*(_passages(services, dataset, resource) for resource in read))
    passages = [passage for outcome in outcomes if isinstance(outcome, list) for passage in outcome]
    failed = [
        (resource, outcome) for resource, outcome in zip(read, outcomes, strict=True) if isinstance(outcome, Failure)
    ]
    if failed and len(failed) == len(read):
        resource, failure = failed[0]
        raise failure.adding(say("resource-tried", id=resource.id, url=resource.url))
    remarks = [note("document-not-read", label=label(r), url=r.url, cause=failure.cause) for r, failure in failed]
    if unread:
        remarks.append(note("more-documents", count=len(unread), ids=listed((r.id for r in unread), 20)))
    if not passages:
        remarks.append(note("no-documentation"))
    elif find and find.strip():
        passages, said = _found(passages, find)
        remarks += said
    lines = sum(len(passage.lines) for passage in passages)
    return Documentation(dataset, _from(passages, offset), lines, remarks)
