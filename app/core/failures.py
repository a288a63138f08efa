"""Every failure that a caller is told about. Its messages name the cause, and then the way on."""

import copy
from pathlib import Path
from typing import Any, ClassVar, Self

from app.core.messages import Listing, Message, Param, say, sentences


class Failure(Exception):
    kind: ClassVar[str]

    def __init__(self, code: str, /, **params: Param) -> None:
        super().__init__(code)
        self.messages: tuple[Message, ...] = (say(code, **params),)
        self.excerpt = ""
        """The start of a file that could not be read."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Failures come back from workers by pickle, and a subclass may take other arguments."""
        return Exception.__new__, (type(self), *self.args), vars(self)

    @property
    def code(self) -> str:
        return self.messages[0].code

    @property
    def cause(self) -> Listing:
        """All that it says, to be a parameter of another message."""
        return sentences(*self.messages)

    def adding(self, *advice: Message | None) -> Self:
        longer = copy.copy(self)
        longer.messages = (*self.messages, *filter(None, advice))
        return longer


class Invalid(Failure):
    kind = "validation"


class NotFound(Failure):
    kind = "not_found"


class Busy(Failure):
    kind = "rate_limit"


class TimedOut(Failure):
    kind = "timeout"


class TooLarge(Failure):
    kind = "too_large"


class Unreadable(Failure):
    kind = "unreadable"


class NoData(Unreadable):
    """A link that gives a web page or nothing at all, which is as good as dead."""


class Upstream(Failure):
    kind = "upstream"


class Incomplete(Upstream):
    """A file that would lack data, where nothing could say so."""


class DamagedEntry(Upstream):
    """A cache file that is missing or altered."""

    def __init__(self, path: Path) -> None:
        super().__init__("cache-entry-damaged")
        self.path = path
