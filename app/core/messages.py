"""What the server has to say, as a code with parameters. `app.wording` makes sentences of it, at the edge."""

from collections.abc import Iterable
from dataclasses import dataclass

from app.core.spelling import shorten

_LONGEST_ITEM = 100


@dataclass(frozen=True)
class Message:
    code: str
    params: tuple[tuple[str, "Param"], ...] = ()

    def __getitem__(self, name: str) -> "Param":
        return dict(self.params)[name]


Text = str | Message
"""Words from the data, which stay as they are, or our own, which are worded for the reader."""


@dataclass(frozen=True)
class Listing:
    items: tuple[Text, ...]
    more: int = 0
    """How many were left out."""
    is_quoted: bool = True
    joint: str = ", "


Param = str | int | float | Message | Listing
"""Numbers are written as the reader's language does. A year or a key therefore goes as a string."""


def say(code: str, /, **params: Param) -> Message:
    return Message(code, tuple(params.items()))


def listed(items: Iterable[object], most: int = 8, joint: str = ", ", is_quoted: bool = True) -> Listing:
    """The first few, and a count of the rest. Only words from the data are quoted."""
    items = list(items)
    shown = (item if isinstance(item, Message) else shorten(str(item), _LONGEST_ITEM) for item in items[:most])
    return Listing(tuple(shown), max(0, len(items) - most), is_quoted, joint)


def sentences(*messages: Message | None) -> Listing:
    """Several messages, or none, as one parameter."""
    return Listing(tuple(filter(None, messages)), joint=" ")


def duration(seconds: float) -> Message:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return say("duration", unit=unit, count=int(seconds // length))
    return say("duration", unit="second", count=int(seconds))
