"""Serves the page's files under a policy that lets no text become code."""

import asyncio
import gzip
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from app.core.failures import Failure
from app.core.settings import Settings
from app.service.charts import vega_script
from app.service.services import Services
from app.workers.flights import StillLoading

STATIC = Path(__file__).with_name("static")
_HEADERS = {"x-content-type-options": "nosniff", "referrer-policy": "same-origin", "cache-control": "no-cache"}


def _policy(settings: Settings, may_be_framed: bool) -> str:
    tiles = urlsplit(settings.base_map_url)
    images = f" {tiles.scheme}://{tiles.netloc}" if tiles.netloc and not settings.demo else ""
    return (
        f"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:{images}; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
        + ("" if may_be_framed else "; frame-ancestors 'none'")
    )


class _PageFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        services: Services = scope["app"].state.services
        policy = _policy(services.settings, may_be_framed=scope["path"] == "/embed")
        response.headers.update(_HEADERS | {"content-security-policy": policy})
        return response


_FILES = _PageFiles(directory=STATIC)


async def _index(request: Request) -> Response:
    return await _FILES.get_response("index.html", request.scope)


@lru_cache(1)
def _packed(script: bytes) -> tuple[bytes, str]:
    return gzip.compress(script), f'W/"{sha256(script).hexdigest()[:16]}"'


async def _vega(request: Request) -> Response:
    services: Services = request.app.state.services
    try:
        with request.app.state.calls.observed("page.vega"):
            script = await services.invoke(vega_script, {})
    except (Failure, StillLoading):
        return Response(status_code=503, headers={"retry-after": "5"})
    packed, tag = await asyncio.to_thread(_packed, script)
    headers = _HEADERS | {"etag": tag, "vary": "accept-encoding"}
    if request.headers.get("if-none-match") == tag:
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(packed, headers=headers | {"content-encoding": "gzip"}, media_type="text/javascript")
    return Response(script, headers=headers, media_type="text/javascript")


PAGE_ROUTES = [Route("/", _index), Route("/embed", _index), Route("/vega.js", _vega), Mount("/static", _FILES)]
