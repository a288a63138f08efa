"""Makes an MCP server of plain functions: strict arguments, worded failures, patience, one log line a call."""

import inspect
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, get_type_hints

import mcp_types as types
import orjson
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from app.errors import Busy, Failure, Invalid, Upstream
from app.flights import Call, StillLoading, current_call
from app.settings import Settings
from app.spelling import listing, nearest, shorten
from app.tools import markdown
from app.version import VERSION

Reply = str | list[types.TextContent | types.ImageContent]
Function = Callable[..., Awaitable[Any]]
Observer = Callable[[str, str, float, bool | None], None]

log = logging.getLogger("app.calls")
SAMPLE_DATA = "*Sample data from the built-in demo, not the real portal. Do not cite these numbers.*"
OVER_LIMIT = "over_limit"
"""The key in a request's state under which the rate limiter leaves the seconds to wait."""
_RESULT_SIZE = "anthropic/maxResultSizeChars"


class _LeanSchema(GenerateJsonSchema):
    """Every character of a schema is paid for in each conversation."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _inlined(schema: Any, definitions: Mapping[str, Any]) -> Any:
    """Some clients fail on $ref."""
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    target = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    return {key: _inlined(value, definitions) for key, value in (target | schema).items() if key != "$ref"}


class Operation:
    """A function whose first parameter is the services, and whose others are its validated arguments."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.name: str = function.__name__
        self.description = " ".join((function.__doc__ or "").split())
        hints = get_type_hints(function, include_extras=True)
        _, *parameters = inspect.signature(function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters
        }
        self._model: type[BaseModel] = create_model(self.name, __config__=ConfigDict(extra="forbid"), **fields)

    @property
    def schema(self) -> dict[str, Any]:
        schema = self._model.model_json_schema(schema_generator=_LeanSchema)
        definitions = schema.pop("$defs", {})
        for titled in (schema, *definitions.values()):
            del titled["title"]
        return dict(_inlined(schema, definitions))

    def arguments(self, given: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return dict(
                self._model.model_validate({name: self._unpacked(name, value) for name, value in given.items()})
            )
        except ValidationError as error:
            problems = dict.fromkeys(map(self._problem, error.errors()[:6]))
            raise Invalid(
                f"{' '.join(problems)} {self.name} takes {', '.join(self._model.model_fields) or 'no arguments'}."
            ) from None

    def _unpacked(self, name: str, value: Any) -> Any:
        """Some clients send an object or a list as JSON text."""
        known = self._model.model_fields.get(name)
        if (
            known
            and isinstance(value, str)
            and value[:1] in ("{", "[")
            and any(kind in str(known.annotation) for kind in ("dict[", "list["))
        ):
            try:
                return orjson.loads(value)
            except orjson.JSONDecodeError:
                return value
        return value

    def _problem(self, problem: Mapping[str, Any]) -> str:
        place = shorten(".".join(map(str, problem["loc"][:3])), 120)
        if problem["type"] != "extra_forbidden":
            return f"{place}: {problem['msg'].removeprefix('Value error, ')}."
        close = nearest(place, self._model.model_fields, 1)
        return f'Unknown argument "{place}".' + (f" Did you mean {listing(close)}?" if close else "")


@dataclass
class Calls:
    """Runs calls from any entrance under the same deadline, log line and metrics."""

    settings: Settings
    observer: Observer | None = None

    @contextmanager
    def observed(
        self, name: str, report: Callable[[str], Awaitable[None]] | None = None, patience: float | None = None
    ) -> Iterator[None]:
        started = time.monotonic()
        call = Call(started + (patience or self.settings.wait_seconds), report)
        token, outcome = current_call.set(call), "cancelled"
        try:
            yield
            outcome = "ok"
        except StillLoading:
            outcome = "still_loading"
            raise
        except Failure as failure:
            outcome = failure.kind
            raise
        except Exception:
            outcome = "fault"
            log.exception("%s failed", name)
            raise Upstream(
                "The server met a fault of its own, which it has logged. Try another table or a simpler call."
            ) from None
        finally:
            current_call.reset(token)
            seconds = time.monotonic() - started
            if log.isEnabledFor(logging.INFO):
                log.info(
                    "call",
                    extra={
                        "fields": {
                            "tool": name,
                            "ms": round(seconds * 1000, 1),
                            "outcome": outcome,
                            "cache_hit": call.cache_hit,
                        }
                    },
                )
            if self.observer:
                self.observer(name, outcome, seconds, call.cache_hit)


def _with_banner(blocks: list[Any], is_plain_answer: bool) -> list[Any]:
    """Clients look for certain first lines, and for a download at the very end."""
    text = blocks[0].text
    at_end = not is_plain_answer or text.startswith("Using SEARCH_ID")
    marked = markdown.blocks(text, SAMPLE_DATA) if at_end else markdown.blocks(SAMPLE_DATA, text)
    return [types.TextContent(text=marked), *blocks[1:]]


async def _no_resources(_context: ServerRequestContext[Any], _params: Any) -> types.ListResourcesResult:
    """Some clients ask whatever the capabilities say, and show an error if refused."""
    return types.ListResourcesResult(resources=[])


async def _no_templates(_context: ServerRequestContext[Any], _params: Any) -> types.ListResourceTemplatesResult:
    return types.ListResourceTemplatesResult(resource_templates=[])


def build_server(
    name: str,
    instructions: str,
    functions: Sequence[Function],
    invoke: Callable[[Function, dict[str, Any]], Awaitable[Reply]],
    calls: Calls,
    *,
    stateful: Sequence[Function] = (),
    result_chars: Mapping[Function, int] | None = None,
    **handlers: Any,
) -> Server[Any]:
    """`invoke` runs a function with its services. The `stateful` ones change what a later call sees.

    `result_chars` says how long a tool's reply can get, where that is more than a client shows unasked.
    """
    sizes = {function: {_RESULT_SIZE: size} for function, size in (result_chars or {}).items()}
    operations = {operation.name: operation for operation in map(Operation, functions)}
    tools = [
        types.Tool(
            name=operation.name,
            title=operation.name.replace("_", " ").capitalize(),
            description=operation.description,
            input_schema=operation.schema,
            _meta=sizes.get(operation.function),
            annotations=types.ToolAnnotations(
                read_only_hint=operation.function not in stateful, destructive_hint=False, open_world_hint=True
            ),
        )
        for operation in operations.values()
    ]
    schemas = {tool.name: tool.input_schema for tool in tools}

    async def list_tools(_context: ServerRequestContext[Any], _params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        started, operation = time.monotonic(), operations.get(params.name)

        async def report(status: str) -> None:
            await context.session.report_progress(round(time.monotonic() - started, 3), None, status)

        reply: Reply
        failed = waiting = False
        try:
            with calls.observed(params.name if operation else "unknown", report):
                if wait := context.request and context.request.scope.get("state", {}).get(OVER_LIMIT):
                    raise Busy(f"Too many calls from this address. Try again in {wait} s.")
                if not operation:
                    raise Invalid(
                        f'There is no tool "{shorten(params.name, 80)}". The tools are {", ".join(operations)}.'
                    )
                reply = await invoke(operation.function, operation.arguments(params.arguments or {}))
        except StillLoading as status:
            waiting = True
            reply = (
                f"**Still loading**: {markdown.escape(str(status))}.\n\nThe load goes on. Make the same call "
                "again to pick it up."
            )
        except Failure as failure:
            reply, failed = markdown.error(failure), True
        content: list[Any] = [types.TextContent(text=reply)] if isinstance(reply, str) else reply
        if calls.settings.demo:
            content = _with_banner(content, not failed and not waiting)
        return types.CallToolResult(content=content, is_error=failed)

    return Server(
        name,
        version=VERSION,
        instructions=instructions,
        get_tool_input_schema=schemas.get,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=_no_resources,
        on_list_resource_templates=_no_templates,
        **handlers,
    )
