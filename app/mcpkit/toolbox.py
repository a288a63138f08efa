"""A set of tools, called by name: strict arguments, worded failures, patience, one log line a call."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from app.core.failures import Busy, Failure, Invalid
from app.core.messages import Message
from app.core.remarks import Remark
from app.core.spelling import shorten
from app.mcpkit import markdown
from app.mcpkit.calls import Calls
from app.mcpkit.operation import Function, Operation
from app.mcpkit.views import View
from app.wording import word
from app.workers.flights import StillLoading

SAMPLE_DATA = "*Sample data from the built-in demo, not the real portal. Do not cite these numbers.*"


@dataclass(frozen=True)
class Attachment:
    name: str
    mime: str
    content: str


@dataclass(frozen=True)
class Reply:
    """A tool that has nothing but text may return that alone."""

    text: str
    png: bytes | None = None
    file: Attachment | None = None
    link: str = ""
    spec_link: str = ""
    remarks: Sequence[Remark] = ()
    """These and the links are in the text too. They are here for a caller who shows them to a person."""
    has_parsed_start: bool = False
    """Clients look at its first line, so nothing may be put before it."""
    failed: bool = False


class Toolbox:
    def __init__(
        self,
        functions: Sequence[Function],
        invoke: Callable[[Function, dict[str, Any]], Awaitable[Reply | str]],
        calls: Calls,
        banner: str = "",
        views: Mapping[Function, View] | None = None,
    ) -> None:
        """`invoke` runs a function with its services. `banner` is added to every reply."""
        self.operations = {operation.name: operation for operation in map(Operation, functions)}
        self._invoke = invoke
        self.calls = calls
        self._banner = banner
        self.views = views or {}

    async def call(
        self, name: str, arguments: Mapping[str, Any], report: Callable[[Message], Awaitable[None]], wait: int = 0
    ) -> Reply:
        """`wait` is the seconds for which the caller is over its rate, if it is."""
        reply = await self._outcome(name, arguments, report, wait)
        if not self._banner:
            return reply
        parts = (reply.text, self._banner) if reply.has_parsed_start else (self._banner, reply.text)
        return replace(reply, text=markdown.blocks(*parts))

    async def _outcome(
        self, name: str, arguments: Mapping[str, Any], report: Callable[[Message], Awaitable[None]], wait: int
    ) -> Reply:
        operation = self.operations.get(name)
        try:
            with self.calls.observed(name if operation else "unknown", report):
                if wait:
                    raise Busy("too-many-calls", seconds=wait)
                if not operation:
                    raise Invalid("no-such-tool", name=shorten(name, 80), tools=", ".join(self.operations))
                reply = await self._invoke(operation.function, operation.arguments(arguments))
        except StillLoading as loading:
            status = f"**Still loading**: {markdown.escape(word(loading.status))}."
            again = "The load goes on. Make the same call again to pick it up."
            return Reply(markdown.blocks(status, again), has_parsed_start=True)
        except Failure as failure:
            return Reply(markdown.error(failure), has_parsed_start=True, failed=True)
        return Reply(reply) if isinstance(reply, str) else reply
