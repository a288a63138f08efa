"""Makes an MCP server of plain functions: strict arguments, worded failures, patience, one log line a call."""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from app.core.failures import Busy, Failure, Invalid
from app.core.spelling import shorten
from app.core.version import VERSION
from app.mcpkit import markdown
from app.mcpkit.calls import OVER_LIMIT, Calls
from app.mcpkit.operation import Function, Operation
from app.workers.flights import StillLoading

Reply = str | list[types.TextContent | types.ImageContent]

SAMPLE_DATA = "*Sample data from the built-in demo, not the real portal. Do not cite these numbers.*"
_RESULT_SIZE = "anthropic/maxResultSizeChars"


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
