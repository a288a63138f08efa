"""One Streamable HTTP endpoint, for MCP clients and for a single line of curl."""

import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from app.settings import Settings

_MAX_BODY_BYTES = 256_000


class McpEndpoint:
    """Streams carry progress but refuse plain curl, and JSON answers do the reverse, so there are two managers."""

    def __init__(self, settings: Settings, bearer_token: str | None = None) -> None:
        self._settings = settings
        self._authorization = bearer_token and f"Bearer {bearer_token}".encode()

    @asynccontextmanager
    async def serving(self, server: Server[Any]) -> AsyncIterator[None]:
        settings = self._settings
        self._streaming = StreamableHTTPSessionManager(
            server,
            stateless=settings.stateless,
            session_idle_timeout=settings.session_idle_seconds,
            max_sessions=settings.max_sessions,
            max_request_body_size=_MAX_BODY_BYTES,
        )
        self._one_shot = StreamableHTTPSessionManager(
            server, stateless=True, json_response=True, max_request_body_size=_MAX_BODY_BYTES
        )
        async with self._streaming.run(), self._one_shot.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        if self._authorization and not hmac.compare_digest(
            headers.get("authorization", "").encode(), self._authorization
        ):
            refusal = PlainTextResponse("This endpoint needs a bearer token.", 401, {"www-authenticate": "Bearer"})
            return await refusal(scope, receive, send)
        streams = "mcp-session-id" in headers or "text/event-stream" in headers.get("accept", "")
        await (self._streaming if streams else self._one_shot).handle_request(scope, receive, send)
