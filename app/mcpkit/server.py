"""A toolbox as an MCP server."""

import base64
import time
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from app.core.messages import Message
from app.core.version import VERSION
from app.mcpkit import markdown
from app.mcpkit.calls import OVER_LIMIT
from app.mcpkit.operation import Function
from app.mcpkit.toolbox import Reply, Toolbox
from app.mcpkit.views import resource_handlers
from app.wording import word
from app.workers.pool import client_has_left

_RESULT_SIZE = "anthropic/maxResultSizeChars"


def _result(reply: Reply) -> types.CallToolResult:
    file = f"[DOWNLOAD:{reply.file.name}:{reply.file.mime}]\n{reply.file.content}" if reply.file else ""
    content: list[Any] = [types.TextContent(text=markdown.blocks(reply.text, file))]
    if reply.png:
        content.append(types.ImageContent(data=base64.b64encode(reply.png).decode(), mime_type="image/png"))
    return types.CallToolResult(content=content, is_error=reply.failed)


def build_server(
    name: str,
    instructions: str,
    toolbox: Toolbox,
    *,
    stateful: Sequence[Function] = (),
    result_chars: Mapping[Function, int] | None = None,
    **handlers: Any,
) -> Server[Any]:
    """The `stateful` tools change what a later call sees.

    `result_chars` says how long a tool's reply can get, where that is more than a client shows unasked.
    """
    metas: dict[Function, dict[str, Any]] = {tool: {_RESULT_SIZE: size} for tool, size in (result_chars or {}).items()}
    metas |= {tool: metas.get(tool, {}) | view.tool_meta for tool, view in toolbox.views.items()}

    @cache
    def described(name: str) -> types.Tool:
        operation = toolbox.operations[name]
        return types.Tool(
            name=name,
            title=name.replace("_", " ").capitalize(),
            description=operation.description,
            input_schema=operation.schema,
            _meta=metas.get(operation.function),
            annotations=types.ToolAnnotations(
                read_only_hint=operation.function not in stateful, destructive_hint=False, open_world_hint=True
            ),
        )

    async def list_tools(_context: ServerRequestContext[Any], _params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(described, toolbox.operations)))

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        started = time.monotonic()

        async def report(status: Message) -> None:
            await context.session.report_progress(round(time.monotonic() - started, 3), None, word(status))

        wait = context.request.scope.get("state", {}).get(OVER_LIMIT, 0) if context.request else 0
        client_has_left.set(context.request.is_disconnected if context.request else None)
        return _result(await toolbox.call(params.name, params.arguments or {}, report, wait))

    return Server(
        name,
        version=VERSION,
        instructions=instructions,
        get_tool_input_schema=lambda tool: described(tool).input_schema if tool in toolbox.operations else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        **resource_handlers(list(toolbox.views.values()), toolbox.calls),
        **handlers,
    )
