"""Refuses requests under a foreign Host or from a foreign Origin, which is how DNS rebinding and other sites get in."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from app.settings import Settings

_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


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
            *_LOOPBACK,
            *settings.allowed_hosts,
            _host_name(settings.base_url),
            settings.railway_public_domain,
        } - {None}
        self._origins = settings.allowed_origins

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        if _host_name(f"//{headers.get('host', '')}") not in self._hosts:
            return PlainTextResponse("Invalid Host header. Set BERLIN_MCP_PUBLIC_URL to this server's address.", 421)
        origin = headers.get("origin", "").lower()
        if (
            origin
            and not is_own_page(headers)
            and _host_name(origin) not in _LOOPBACK
            and not {origin, "*"} & set(self._origins)
        ):
            return PlainTextResponse("Invalid Origin header. Add the origin to BERLIN_MCP_ALLOWED_ORIGINS.", 403)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A platform's health check comes under a name of its own.
        refusal = (
            None if scope["type"] == "lifespan" or scope["path"] == "/health" else self._refusal(Headers(scope=scope))
        )
        if refusal and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        await (refusal or self._app)(scope, receive, send)
