"""What came of trying a resource, and what that says of its dataset."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from app.catalog.models import Dataset, Resource
from app.core.failures import Busy, Failure, NoData, TooLarge, Unreadable
from app.core.spelling import fold
from app.net.polite import KeptOut
from app.search.access import Access, Availability, declared
from app.tables.resources import bare_name, describes_the_data, ranked


class Result(StrEnum):
    OPENED = "opened"
    DEAD = "dead link"
    WEB_PAGE = "web page or nothing in place of data"
    UNREACHABLE = "host failed"
    UNREADABLE = "cannot be read"
    TOO_LARGE = "too large"
    KEPT_OUT = "closed to crawlers"
    PUT_OFF = "put off"
    """The host asked for a pause, or the trouble was this server's."""

    @property
    def may_pass(self) -> bool:
        return self in (Result.UNREACHABLE, Result.PUT_OFF)


# The others tell nothing of what a user would get, who has higher limits and no robots.txt.
ACCESS = {
    Result.OPENED: Access.OPENS,
    Result.DEAD: Access.DEAD,
    Result.WEB_PAGE: Access.DEAD,
    Result.UNREACHABLE: Access.UNREACHABLE,
    Result.UNREADABLE: Access.UNREADABLE,
}
_BY_CODE = {
    "link-dead": Result.DEAD,
    "link-invalid": Result.DEAD,
    "link-not-http": Result.DEAD,
    "host-is-private": Result.DEAD,
    "too-many-redirects": Result.DEAD,
    "service-not-wfs": Result.WEB_PAGE,
    "service-has-no-layers": Result.UNREADABLE,
    "service-too-old": Result.UNREADABLE,
    # A page that the browser did not get through in time may give its file the next time.
    "page-revealed-no-file": Result.PUT_OFF,
    "browser-failed": Result.PUT_OFF,
    "work-timed-out": Result.TOO_LARGE,
    "cache-entry-damaged": Result.PUT_OFF,
}
_BY_KIND = {
    KeptOut: Result.KEPT_OUT,
    Busy: Result.PUT_OFF,
    TooLarge: Result.TOO_LARGE,
    NoData: Result.WEB_PAGE,
    Unreadable: Result.UNREADABLE,
}


@dataclass(frozen=True)
class Outcome:
    url: str
    result: Result
    at: float
    code: str = ""
    """Of the failure."""


Outcomes = Mapping[str, Outcome]
"""By resource id."""


def result_of(failure: Failure) -> Result:
    by_code = (_BY_CODE[message.code] for message in failure.messages if message.code in _BY_CODE)
    by_kind = (result for kind, result in _BY_KIND.items() if isinstance(failure, kind))
    return next(by_code, None) or next(by_kind, Result.UNREACHABLE)


def worth_reading(dataset: Dataset, most: int) -> list[Resource]:
    """Its resources of data, best first, with each link and each WFS once."""
    usable = ranked(dataset)
    distinct: dict[str, Resource] = {}
    for resource in [resource for resource in usable if not describes_the_data(resource)] or usable:
        is_plain_service = resource.format == "WFS" and "typename" not in resource.url.lower()
        distinct.setdefault(resource.url.partition("?")[0] if is_plain_service else resource.url, resource)
    return list(distinct.values())[:most]


def is_other_format_of(resource: Resource, other: Resource) -> bool:
    return resource.format != other.format and fold(bare_name(resource)) == fold(bare_name(other))


def current(dataset: Dataset, outcomes: Outcomes) -> dict[str, Outcome]:
    """What was learnt of a link says nothing of the one that has replaced it."""
    return {r.id: outcomes[r.id] for r in dataset.resources if r.id in outcomes and outcomes[r.id].url == r.url}


def availability_of(dataset: Dataset, outcomes: Outcomes, most_files: int) -> Availability:
    """It opens if any resource does, and fails only if all that are worth reading do."""
    known = {id: outcome for id, outcome in current(dataset, outcomes).items() if outcome.result in ACCESS}
    wanted = worth_reading(dataset, most_files)
    failed = {id for id, outcome in known.items() if outcome.result is not Result.OPENED}
    default_fails = bool(wanted) and wanted[0].id in failed
    for resource in wanted or dataset.resources:
        if resource.id in known and resource.id not in failed and not (resource.is_documentation and not wanted):
            return Availability(Access.OPENS, known[resource.id].at, resource.id if default_fails else None)
    # A link of no known format may well be a page. Only if nothing else is on offer is the dataset dead with it.
    is_all_dead = all(r.id in known and known[r.id].result is Result.DEAD for r in dataset.resources)
    if not default_fails or not (dataset.readable or is_all_dead):
        return declared(dataset)
    if untried := next((resource for resource in wanted if resource.id not in failed), None):
        return Availability(Access.UNTRIED, resource_id=untried.id)
    return Availability(ACCESS[known[wanted[0].id].result], known[wanted[0].id].at)
