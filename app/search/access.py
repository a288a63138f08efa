"""Whether a dataset can answer: by its declared formats at first, and by trial once it has been read."""

from dataclasses import dataclass
from enum import StrEnum

from app.catalog.models import Dataset
from app.core.messages import Message, say
from app.core.values import day_of

_PICTURE_FORMATS = {"WMS", "WMTS"}


class Access(StrEnum):
    OPENS = "opens"
    UNTRIED = "untried"
    """Its format can be read, and that is all that is known."""
    DEAD = "dead"
    """Its links lead nowhere, or to a web page."""
    UNREACHABLE = "unreachable"
    """Its host failed, which may pass."""
    UNREADABLE = "unreadable"
    PICTURE = "picture"
    NO_TABLE = "other"
    """It has only documents or pages."""

    @property
    def can_answer(self) -> bool:
        return self in (Access.OPENS, Access.UNTRIED)


@dataclass(frozen=True)
class Availability:
    access: Access
    checked_at: float | None = None
    resource_id: str | None = None
    """The resource to ask for, where the default one is known to fail."""

    @property
    def label(self) -> Message:
        day = day_of(self.checked_at) if self.checked_at else None
        iso, german = (day.isoformat(), f"{day:%d.%m.%Y}") if day else ("", "")
        return say("availability", access=self.access.value, day=iso, german_day=german)


def declared(dataset: Dataset) -> Availability:
    if dataset.readable:
        return Availability(Access.UNTRIED)
    return Availability(Access.PICTURE if _PICTURE_FORMATS & set(dataset.formats) else Access.NO_TABLE)
