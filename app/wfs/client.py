"""Single requests about one layer, in a form that its service accepts, and again if they hang."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import httpx2

from app.core.failures import TimedOut, TooLarge, Upstream
from app.core.settings import Settings
from app.net.client import HttpClient, Reply, Request, parse_url
from app.readers.formats.markup import Element
from app.readers.formats.sniff import kind_of
from app.wfs.documents import Attributes, Capabilities, Layer, Refusal, read_attributes, service_document
from app.wfs.pages import Expectation, Page, convert_page
from app.workers.pool import WorkerPool

Parameters = Mapping[str, str | int]

_OUR_PARAMETERS = {
    "service", "request", "version", "acceptversions", "typename", "typenames", "outputformat", "count", "maxfeatures",
    "startindex", "srsname", "resulttype", "sortby",
}  # fmt: skip
_WANTS_OTHER_FORMAT = re.compile(r"format|json", re.I)
_TOO_LONG = (413, 414, 431)
_UNAVAILABLE = 503


def request_url(service_url: str, request: str, parameters: Parameters | None = None) -> str:
    """A request to the service, which keeps the parameters of its own, such as a nodeId."""
    url = parse_url(service_url)
    own = [(name, value) for name, value in url.params.multi_items() if name.lower() not in _OUR_PARAMETERS]
    ours = {"service": "WFS", "version": "2.0.0", "request": request, **(parameters or {})}
    return str(url.copy_with(params=httpx2.QueryParams([*own, *ours.items()])))


def layer_in_url(service_url: str) -> str | None:
    parameters = parse_url(service_url).params.multi_items()
    return next((value for name, value in parameters if name.lower() in ("typename", "typenames")), None)


def _checked(reply: Reply) -> Reply:
    if reply.status in _TOO_LONG:
        raise Upstream("service-finds-request-long", status=reply.status)
    if reply.status >= 400 and reply.status != 404 and not reply.wait:
        # Under another status, a web page is a proxy's or a firewall's, and says nothing of maintenance.
        kind = kind_of(reply.body)
        if kind == "xml" or (kind == "html" and reply.status == _UNAVAILABLE):
            service_document(reply.body)
    return reply.checked()


@dataclass
class Arrived:
    """The pages that a load has got so far, by their URL. They can outlive it, for the next try."""

    folder: Path
    pages: dict[str, Page] = field(default_factory=dict)
    total: int | None = None


class LayerClient:
    def __init__(
        self,
        settings: Settings,
        http: HttpClient,
        workers: WorkerPool,
        service_url: str,
        capabilities: Capabilities,
        layer: Layer,
        arrived: Arrived,
    ) -> None:
        self._settings = settings
        self._http = http
        self._workers = workers
        self._url = service_url
        self.layer = layer
        self.count_cap = capabilities.count_default
        self.arrived = arrived
        # GeoServer does JSON without saying so. None is the default, GML.
        self._formats = list(dict.fromkeys([*capabilities.json_formats[:1], "application/json", None]))

    def url(self, request: str, parameters: Parameters) -> str:
        return request_url(self._url, request, {"typeNames": self.layer.name, **parameters})

    async def attributes(self) -> Attributes:
        """The attributes in the layer's schema; none if it is refused, or only points to another."""
        try:
            return read_attributes(await self._document("DescribeFeatureType", {}))
        except Refusal:
            return Attributes()

    async def hits(self, parameters: Parameters) -> int | None:
        matched = (await self._document("GetFeature", {**parameters, "resultType": "hits"})).get("numberMatched", "")
        return int(matched) if matched.isdigit() else None

    async def page(self, parameters: Parameters, first_number: int, expected: Expectation) -> Page:
        """One page, in the first format that the service accepts."""
        while True:
            format = self._formats[0]
            try:
                asked = {**parameters, "outputFormat": format} if format else parameters
                return await self._page(self.url("GetFeature", asked), first_number, expected)
            except Refusal as refusal:
                if not format or not _WANTS_OTHER_FORMAT.search(refusal.report):
                    raise
                self._formats = [other for other in self._formats if other != format]

    async def _page(self, url: str, first_number: int, expected: Expectation) -> Page:
        if url in self.arrived.pages:
            return self.arrived.pages[url]
        file = self.arrived.folder / uuid4().hex
        try:
            await self._send(url, file)
        except TooLarge as failure:
            raise TooLarge("layer-page-too-large", cause=failure.cause) from None

        async def convert() -> Page:
            page = self.arrived.pages[url] = await self._workers.run(convert_page, file, first_number, expected)
            return page

        # Cancelling a job would kill its worker, which costs more than finishing one page.
        job = asyncio.ensure_future(convert())
        job.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(job)

    async def _document(self, request: str, parameters: Parameters) -> Element:
        reply = await self._send(self.url(request, parameters))
        return await asyncio.to_thread(service_document, reply.body)

    async def _send(self, url: str, to: Path | None = None) -> Reply:
        """Each attempt waits twice as long as the last, so that a slow service is told from a lost request."""
        request, silence = Request(parse_url(url), to=to), self._settings.wfs_silence_seconds
        for _ in range(self._settings.request_attempts - 1):
            try:
                return _checked(await self._http.send(request, silence))
            except TimedOut:
                silence *= 2
        return _checked(await self._http.send(request, silence))
