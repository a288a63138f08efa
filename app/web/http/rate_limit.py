"""Calls a minute, per client."""

import ipaddress
import math
import time

from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from app.core.messages import say
from app.core.settings import Settings
from app.mcpkit.calls import OVER_LIMIT
from app.web.http.answers import voice_of
from app.web.http.endpoint import is_mcp_path
from app.wording import word

_FREE_PATHS = ("/health", "/static/")


def client_of(scope: Scope, settings: Settings) -> str:
    """The client's address. Anyone can send X-Real-IP, so it counts only behind a proxy that sets it."""
    peer = (scope.get("client") or ("",))[0]
    try:
        address = ipaddress.ip_address((settings.behind_proxy and Headers(scope=scope).get("x-real-ip")) or peer)
    except ValueError:
        return str(peer)
    if isinstance(address, ipaddress.IPv6Address):
        # One subscriber has a whole /64.
        return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))
    return str(address)


class Allowance:
    def __init__(self, rate: RateLimitItem) -> None:
        self._rate = rate
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def wait(self, client: str) -> int:
        """Count a call. Returns 0 if it may go ahead, else the seconds until one may."""
        if self._limiter.hit(self._rate, client):
            return 0
        return max(1, math.ceil(self._limiter.get_window_stats(self._rate, client).reset_time - time.time()))


class RateLimit:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._calls = Allowance(RateLimitItemPerMinute(settings.rate_limit))
        self._refusals = Allowance(RateLimitItemPerMinute(settings.rate_limit))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and self._settings.rate_limit and not scope["path"].startswith(_FREE_PATHS):
            client = client_of(scope, self._settings)
            if wait := self._calls.wait(client):
                # A model can act on a tool's error, but not on an HTTP status. Who keeps on regardless gets the status.
                if not is_mcp_path(scope["path"]) or self._refusals.wait(client):
                    body = {
                        "error": "rate_limit",
                        "message": word(say("too-many-calls", seconds=wait), voice_of(Headers(scope=scope))),
                    }
                    return await JSONResponse(body, 429, {"retry-after": str(wait)})(scope, receive, send)
                scope.setdefault("state", {})[OVER_LIMIT] = wait
        await self._app(scope, receive, send)
