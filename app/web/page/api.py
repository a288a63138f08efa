"""POST /api/<name>: runs one of the page's calls, and answers in the page's language."""

import asyncio
import gzip
from dataclasses import dataclass
from typing import Any

import orjson
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.core.failures import Failure, Invalid, NotFound
from app.mcpkit.calls import Calls
from app.mcpkit.operation import Operation
from app.service.services import Services
from app.web.http.answers import STATUS_BY_KIND, voice_of
from app.web.page.calls import CALLS
from app.web.page.views import Visit
from app.wording import word
from app.workers.flights import StillLoading
from app.workers.pool import client_has_left

# The page asks again and again, and shows the progress in between.
_PATIENCE_SECONDS = 1.5
_MAX_BODY_BYTES = 64_000
_WORTH_PACKING_BYTES = 20_000
_OPERATIONS = {function.__name__: Operation(function) for function in CALLS}


@dataclass(frozen=True)
class Loading:
    loading: str


@dataclass(frozen=True)
class Refused:
    error: str
    code: str
    message: str


async def _arguments(request: Request) -> dict[str, Any]:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MAX_BODY_BYTES:
            raise Invalid("request-too-large")
    try:
        return dict(orjson.loads(body))
    except (ValueError, TypeError):
        raise Invalid("request-not-understood") from None


async def _call(request: Request) -> Response:
    services: Services = request.app.state.services
    calls: Calls = request.app.state.calls
    operation, voice = _OPERATIONS.get(request.path_params["name"]), voice_of(request.headers)
    try:
        if not operation:
            raise NotFound("request-not-understood")
        given = await _arguments(request)
        client_has_left.set(request.is_disconnected)
        with calls.observed(f"page.{operation.name}", patience=_PATIENCE_SECONDS):
            visit, arguments = Visit(services, voice), operation.arguments(given)
            status, body = 200, await services.store.with_repairs(lambda: operation.function(visit, **arguments))
    except StillLoading as progress:
        status, body = 202, Loading(word(progress.status, voice))
    except Failure as failure:
        status, body = STATUS_BY_KIND[failure.kind], Refused(failure.kind, failure.code, word(failure, voice))
    content, headers = orjson.dumps(body), {"x-content-type-options": "nosniff"}
    if len(content) > _WORTH_PACKING_BYTES and "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["content-encoding"] = await asyncio.to_thread(gzip.compress, content, 3), "gzip"
    return Response(content, status, headers, "application/json")


API_ROUTE = Route("/api/{name}", _call, methods=["POST"])
