"""What opened and what did not."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from app.catalog.models import Dataset, Resource
from app.crawl.outcomes import Outcomes, Result, current


@dataclass(frozen=True)
class Verdict:
    """On a dataset: by its first resource that opened, or else by its best."""

    publisher: str
    format: str
    result: Result
    code: str


def verdict_on(dataset: Dataset, publisher: str, resources: list[Resource], outcomes: Outcomes) -> Verdict:
    known = current(dataset, outcomes)
    opened = (resource for resource in resources if resource.id in known and known[resource.id].result is Result.OPENED)
    resource = next(opened, resources[0])
    if outcome := known.get(resource.id):
        return Verdict(publisher, resource.format, outcome.result, outcome.code)
    return Verdict(publisher, resource.format, Result.PUT_OFF, "")


def tally(verdicts: Iterable[Verdict], by: Callable[[Verdict], str]) -> list[tuple[str, Counter[Result]]]:
    """The largest group first."""
    groups: dict[str, Counter[Result]] = {}
    for verdict in verdicts:
        groups.setdefault(by(verdict), Counter())[verdict.result] += 1
    return sorted(groups.items(), key=lambda group: (-group[1].total(), group[0]))
