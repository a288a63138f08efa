"""Every failure that a caller is told about. A message is plain text that names the cause and the way on."""

from typing import ClassVar


class Failure(Exception):
    kind: ClassVar[str]

    def __init__(self, message: str, excerpt: str = "") -> None:
        super().__init__(message, excerpt)
        self.message = message
        self.excerpt = excerpt

    def __str__(self) -> str:
        return self.message

    def adding(self, advice: str) -> "Failure":
        return type(self)(f"{self.message} {advice}".strip(), self.excerpt)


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


class DamagedEntry(Upstream):
    """A cache file that is missing or altered. Its path is the message."""
