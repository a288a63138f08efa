"""Counts and fetches a layer's features: all of them once, or an error."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import httpx2

from app.errors import Failure, TooLarge, Upstream
from app.flights import report_status, together
from app.geo.crs import Box
from app.net.client import HttpClient, Reply, parse_url
from app.readers.markup import Element
from app.readers.parsed import ReadOptions
from app.readers.sniff import kind_of
from app.settings import Settings
from app.wfs.documents import Attributes, Capabilities, Layer, Refusal, read_attributes, service_document
from app.wfs.filters import Where, filter_parameters
from app.wfs.pages import Expectation, Page, convert_page, repeats
from app.workers import WorkerPool

_OUR_PARAMETERS = {
    "service", "request", "version", "acceptversions", "typename", "typenames", "outputformat", "count", "maxfeatures",
    "startindex", "srsname", "resulttype", "sortby",
}  # fmt: skip
_WANTS_SORT = re.compile(r"sort|natural order|primary key", re.I)
_WANTS_OTHER_FORMAT = re.compile(r"format|json", re.I)


def request_url(service_url: str, request: str, parameters: Mapping[str, str | int] | None = None) -> str:
    """A request to the service, which keeps the parameters of its own, such as a nodeId."""
    url = parse_url(service_url)
    own = [(name, value) for name, value in url.params.multi_items() if name.lower() not in _OUR_PARAMETERS]
    ours = {"service": "WFS", "version": "2.0.0", "request": request, **(parameters or {})}
    return str(url.copy_with(params=httpx2.QueryParams([*own, *ours.items()])))


def layer_in_url(service_url: str) -> str | None:
    parameters = parse_url(service_url).params.multi_items()
    return next((value for name, value in parameters if name.lower() in ("typename", "typenames")), None)


def _checked(reply: Reply) -> Reply:
    if reply.status >= 400 and reply.status != 404 and kind_of(reply.body) in ("xml", "html"):
        service_document(reply.body)
    return reply.checked()


class LayerQuery:
    """The features of one layer that match `where` and `bbox`. Call `count` first."""

    def __init__(
        self,
        settings: Settings,
        http: HttpClient,
        workers: WorkerPool,
        service_url: str,
        capabilities: Capabilities,
        layer: Layer,
        folder: Path,
    ) -> None:
        self._settings = settings
        self._http = http
        self._workers = workers
        self._url = service_url
        self._layer = layer
        self._folder = folder
        self._parameters: dict[str, str | int] = {"typeNames": layer.name}
        # GeoServer does JSON without saying so. None is the default, GML.
        self._formats = list(dict.fromkeys([*capabilities.json_formats[:1], "application/json", None]))
        self.expected = Expectation(layer.crs, Attributes(), {}, ReadOptions())
        self.total: int | None = None

    async def count(self, where: Where, bbox: Box | None, options: ReadOptions) -> int | None:
        """How many features match; None if the service will not say."""
        attributes = await self._attributes(needed=bool(where))
        self.expected = replace(self.expected, attributes=attributes, where=where, options=options)
        self._parameters |= filter_parameters(where, bbox, attributes)
        matched = (await self._document("GetFeature", self._parameters | {"resultType": "hits"})).get(
            "numberMatched", ""
        )
        self.total = int(matched) if matched.isdigit() else None
        return self.total

    async def page(self, start: int, count: int) -> Page:
        """One page, in the first format and order that the service accepts."""
        while True:
            try:
                return await self._fetch(start, count)
            except Refusal as refusal:
                if _WANTS_OTHER_FORMAT.search(refusal.message) and len(self._formats) > 1:
                    del self._formats[0]
                elif not (_WANTS_SORT.search(refusal.message) and self._sort()):
                    raise

    async def all_pages(self) -> list[Page]:
        self._check_limit(self.total or 0)
        try:
            pages = await self._pages()
        except Refusal as refusal:
            if not (_WANTS_SORT.search(refusal.message) and self._sort()):
                raise
            pages = await self._pages()
        if repeats(pages) and self._sort():
            pages = await self._pages()
        if repeated := repeats(pages):
            raise Upstream(
                f"The service sent {repeated:,} features twice while paging, so others are missing. "
                "Narrow the request with where or bbox."
            )
        received = sum(page.size for page in pages)
        if self.total is not None and {received, *(page.matched for page in pages)} - {None, self.total}:
            raise Upstream(
                f"The service announced {self.total:,} features and sent {received:,}, or its count changed meanwhile. "
                "Try again, or narrow the request with where or bbox."
            )
        return pages

    def _check_limit(self, count: int) -> None:
        if count > self._settings.max_features:
            raise TooLarge(
                f"The layer has {'' if self.total else 'at least '}{count:,} features, and this server loads up to "
                f'{self._settings.max_features:,}. Narrow it with where={{"column": "value"}} or '
                "bbox=[west, south, east, north]; fetch_dataset_data shows its columns."
            )

    def _sort(self) -> bool:
        """From now on, sort by all attributes, since no single one need be unique. False if that is nothing new."""
        if "sortBy" in self._parameters or not self.expected.attributes.names:
            return False
        self._parameters["sortBy"] = ",".join(self.expected.attributes.names)
        return True

    async def _pages(self) -> list[Page]:
        first = await self.page(0, self._settings.wfs_page_size)
        pages, size = {0: first}, first.size
        if self.total is None:
            start = size
            while size:
                self._check_limit(start)
                pages[start] = await self._fetch(start, self._settings.wfs_page_size)
                size = 0 if pages[start].fingerprints == first.fingerprints else pages[start].size
                start += size
                report_status(f"{start:,} features of {self._layer.name} so far")
        elif size:
            # The first page shows the cap that the service applies.
            starts = iter(range(size, self.total, size))

            async def work() -> None:
                for start in starts:
                    pages[start] = await self._fetch(start, size)
                    report_status(
                        f"{min(len(pages) * size, self.total or 0):,} of {self.total:,} features of {self._layer.name}"
                    )

            await together(*(work() for _ in range(self._settings.wfs_parallel_pages)))
        return [pages[start] for start in sorted(pages)]

    async def _fetch(self, start: int, count: int) -> Page:
        parameters = self._parameters | {"count": count} | ({"startIndex": start} if start else {})
        if self._formats[0]:
            parameters["outputFormat"] = self._formats[0]
        file = self._folder / uuid4().hex
        try:
            _checked(await self._http.get(request_url(self._url, "GetFeature", parameters), to=file))
        except TooLarge as failure:
            raise TooLarge(f"One page of the layer is too large. {failure} Narrow it with where or bbox.") from None
        # Cancelling a job would kill its worker, which costs more than finishing one page.
        job = asyncio.ensure_future(self._workers.run(convert_page, file, start + 1, self.expected))
        job.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(job)

    async def _document(self, request: str, parameters: Mapping[str, str | int]) -> Element:
        reply = _checked(await self._http.get(request_url(self._url, request, parameters)))
        return await asyncio.to_thread(service_document, reply.body)

    async def _attributes(self, needed: bool) -> Attributes:
        try:
            return read_attributes(await self._document("DescribeFeatureType", {"typeNames": self._layer.name}))
        except Failure as failure:
            if needed or not isinstance(failure, Refusal):
                raise
            return Attributes()
