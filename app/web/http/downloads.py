"""GET /files/<signed recipe>/<name>."""

import asyncio
from collections.abc import Iterator
from typing import Any, BinaryIO

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from app.core.failures import Failure, Incomplete
from app.core.messages import say
from app.mcpkit.calls import Calls
from app.service.files import MEDIA_TYPES, make_file
from app.service.links import ExpiredLink
from app.service.services import Services
from app.web.http.answers import STATUS_BY_KIND, voice_of
from app.wording import word
from app.workers.flights import StillLoading

_OWN_STATUS: dict[type[Failure], int] = {ExpiredLink: 410, Incomplete: 503}
_RETRY = {"retry-after": "5"}
_INERT = {
    "x-content-type-options": "nosniff",
    "content-security-policy": "default-src 'none'; sandbox",
    "cache-control": "no-cache",
}
_CHUNK_BYTES = 1 << 18


async def _opened(services: Services, recipe: dict[str, Any]) -> tuple[BinaryIO, int]:
    """Once open, the file can be sent to its end even if the cache evicts it."""
    file = await make_file(services, recipe)
    return await asyncio.to_thread(file.open), file.size


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


async def _download(request: Request) -> Response:
    services: Services = request.app.state.services
    calls: Calls = request.app.state.calls
    voice = voice_of(request.headers)
    try:
        with calls.observed("files"):
            recipe, name = services.links.open(request.path_params["token"])
            file, size = await services.invoke(_opened, {"recipe": recipe})
    except StillLoading as loading:
        text = word(say("file-being-prepared", status=loading.status), voice)
        return PlainTextResponse(text, 503, _INERT | _RETRY | {"refresh": "5"})
    except Failure as failure:
        code = _OWN_STATUS.get(type(failure), STATUS_BY_KIND[failure.kind])
        return PlainTextResponse(word(failure, voice), code, _INERT | (_RETRY if code == 503 else {}))
    disposition = "inline" if recipe["format"] == "png" else "attachment"
    headers = _INERT | {"content-disposition": f'{disposition}; filename="{name}"', "content-length": str(size)}
    return StreamingResponse(_chunks(file), headers=headers, media_type=MEDIA_TYPES[recipe["format"]])


FILES_ROUTE = Route("/files/{token}/{name}", _download)
