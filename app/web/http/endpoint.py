"""One Streamable HTTP endpoint, for MCP clients and for a single line of curl."""

import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types import INVALID_REQUEST
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import Message, Receive, Scope, Send

from app.core.settings import Settings
from app.web.http.sessions import Sessions

_MAX_BODY_BYTES = 256_000
_SESSION = "mcp-session-id"
_NO_SESSION = {"jsonrpc": "2.0", "id": None, "error": {"code": INVALID_REQUEST, "message": "Session not found"}}


def is_mcp_path(path: str) -> bool:
    return path.removesuffix("/").endswith("/mcp")


class McpEndpoint:
    """Streams carry progress but refuse plain curl, and JSON answers do the reverse, so each has its own manager."""

    def __init__(self, settings: Settings, bearer_token: str | None = None) -> None:
        self._settings = settings
        self._authorization = bearer_token and f"Bearer {bearer_token}".encode()

    @asynccontextmanager
    async def serving(self, server: Server[Any], sessions: Sessions) -> AsyncIterator[None]:
        settings = self._settings
        self._sessions = sessions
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
        # No tool keeps anything in a session, so one from an earlier process needs no more than its requests answered.
        self._inherited = StreamableHTTPSessionManager(server, stateless=True, max_request_body_size=_MAX_BODY_BYTES)
        async with self._streaming.run(), self._one_shot.run(), self._inherited.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        if self._authorization and not hmac.compare_digest(
            headers.get("authorization", "").encode(), self._authorization
        ):
            refusal = PlainTextResponse("This endpoint needs a bearer token.", 401, {"www-authenticate": "Bearer"})
            return await refusal(scope, receive, send)
        if _SESSION in headers and not self._settings.stateless:
            await self._in_session(headers[_SESSION], scope, receive, send)
        elif _SESSION in headers or "text/event-stream" in headers.get("accept", ""):
            await self._streaming.handle_request(scope, receive, self._with_tokens(send))
        else:
            await self._one_shot.handle_request(scope, receive, send)

    async def _in_session(self, token: str, scope: Scope, receive: Receive, send: Send) -> None:
        if not (session := self._sessions.find(token)):
            return await JSONResponse(_NO_SESSION, 404)(scope, receive, send)
        if scope["method"] == "DELETE":
            self._sessions.end(session)
        if session.is_from_this_process:
            MutableHeaders(scope=scope)[_SESSION] = session.id
            await self._streaming.handle_request(scope, receive, self._with_tokens(send, token))
        elif scope["method"] == "DELETE":
            await Response()(scope, receive, send)
        else:
            await self._inherited.handle_request(scope, receive, send)

    def _with_tokens(self, send: Send, token: str | None = None) -> Send:
        """Clients see a signed token in place of the SDK's session id."""

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start" and _SESSION in (headers := MutableHeaders(scope=message)):
                headers[_SESSION] = token or self._sessions.token(headers[_SESSION])
            await send(message)

        return sending
