"""Refuses requests under a foreign Host or from a foreign Origin, which is how DNS rebinding and other sites get in."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from app.core.settings import LOOPBACK, Settings
from app.web.http.endpoint import is_mcp_path

_ASSISTANTS = {"https://claude.ai", "https://claude.com", "https://chatgpt.com", "https://chat.openai.com"}


def _host_name(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def is_own_page(headers: Headers) -> bool:
    """Whether the request comes from a page that this very host served."""
    return headers.get("origin", "").lower().partition("://")[2] == headers.get("host", "-").lower()


class HostGuard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._hosts = {
            *LOOPBACK,
            *settings.allowed_hosts,
            _host_name(settings.base_url),
            settings.railway_public_domain,
        } - {None}
        self._origins = set(settings.allowed_origins)
        # A web site must not reach a server that was meant for one machine or network.
        self._mcp_origins = self._origins | _ASSISTANTS if settings.is_public else self._origins

    def _refusal(self, headers: Headers, path: str) -> PlainTextResponse | None:
        if _host_name(f"//{headers.get('host', '')}") not in self._hosts:
            return PlainTextResponse("Invalid Host header. Set BERLIN_MCP_PUBLIC_URL to this server's address.", 421)
        origin = headers.get("origin", "").lower()
        if (
            origin
            and not is_own_page(headers)
            and _host_name(origin) not in LOOPBACK
            and not {origin, "*"} & (self._mcp_origins if is_mcp_path(path) else self._origins)
        ):
            return PlainTextResponse("Invalid Origin header. Add the origin to BERLIN_MCP_ALLOWED_ORIGINS.", 403)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A platform's health check comes under a name of its own.
        refusal = (
            None
            if scope["type"] == "lifespan" or scope["path"] == "/health"
            else self._refusal(Headers(scope=scope), scope["path"])
        )
        if refusal and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        await (refusal or self._app)(scope, receive, send)
