"""MCP Apps: a document that a client shows in place of a tool's reply."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError

from app.core.failures import Busy, Failure, NotFound
from app.mcpkit.calls import OVER_LIMIT, Calls
from app.wording import word
from app.workers.flights import StillLoading

MIME_TYPE = "text/html;profile=mcp-app"
_META = {"ui": {"prefersBorder": True}}


@dataclass(frozen=True)
class View:
    uri: str
    name: str
    document: Callable[[], Awaitable[str]]
    data: Callable[[str], Awaitable[str]]
    """The JSON behind a link in the tool's reply. The view reads it through its host, and so needs no network."""

    @property
    def tool_meta(self) -> dict[str, Any]:
        return {"ui": {"resourceUri": self.uri}, "ui/resourceUri": self.uri}


def resource_handlers(views: Sequence[View], calls: Calls) -> dict[str, Any]:
    """Some clients list resources whatever the capabilities say, and show an error if refused."""

    async def list_resources(_context: ServerRequestContext[Any], _params: Any) -> types.ListResourcesResult:
        listed = [types.Resource(uri=view.uri, name=view.name, mime_type=MIME_TYPE, _meta=_META) for view in views]
        return types.ListResourcesResult(resources=listed)

    async def list_templates(_context: ServerRequestContext[Any], _params: Any) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def contents(uri: str) -> types.TextResourceContents:
        for view in views:
            if uri == view.uri:
                return types.TextResourceContents(uri=uri, mime_type=MIME_TYPE, text=await view.document(), _meta=_META)
            if uri.startswith(prefix := f"{view.uri}?data="):
                text = await view.data(uri.removeprefix(prefix))
                return types.TextResourceContents(uri=uri, mime_type="application/json", text=text)
        raise NotFound("link-not-valid")

    async def read(
        context: ServerRequestContext[Any], params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        try:
            with calls.observed("resources"):
                if wait := context.request.scope.get("state", {}).get(OVER_LIMIT, 0) if context.request else 0:
                    raise Busy("too-many-calls", seconds=wait)
                return types.ReadResourceResult(contents=[await contents(params.uri)])
        except StillLoading as loading:
            raise MCPError(types.INTERNAL_ERROR, word(loading.status)) from None
        except Failure as failure:
            code = types.INVALID_PARAMS if isinstance(failure, NotFound) else types.INTERNAL_ERROR
            raise MCPError(code, word(failure)) from None

    listing = {"on_list_resources": list_resources, "on_list_resource_templates": list_templates}
    return listing | ({"on_read_resource": read} if views else {})
