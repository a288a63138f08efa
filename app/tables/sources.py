"""A resource's file as its publisher serves it: fetched once, kept, and revalidated."""

import asyncio
import hashlib
import time
from contextlib import suppress
from pathlib import Path

from app.cache.files import CachedFile, Entry, checksum_of, digest
from app.cache.store import Found, Store
from app.core.failures import NoData, Upstream
from app.core.messages import say
from app.core.settings import Settings
from app.net.browser import PageBrowser
from app.net.client import HttpClient, parse_url
from app.readers.formats.sniff import is_web_page, no_data
from app.workers.flights import report_status

_OPENING_BYTES = 200_000


class Source(Entry, frozen=True):
    url: str
    """Where the file really is, which for a page that needs the browser is not the resource's link."""
    content_id: str
    validators: dict[str, str]
    is_wfs: bool


def _inspect(path: Path) -> tuple[CachedFile, str, bytes]:
    with path.open("rb") as file:
        cached = CachedFile(path, path.stat().st_size, checksum_of(file))
        content_id = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        return cached, content_id, file.read(_OPENING_BYTES)


def _has_script(page: Path) -> bool:
    return b"<script" in page.read_bytes().lower()


class Sources:
    def __init__(self, settings: Settings, http: HttpClient, browser: PageBrowser, store: Store) -> None:
        self._settings = settings
        self._http = http
        self._browser = browser
        self._store = store

    async def get(self, url: str, is_service: bool = False) -> Found[Source]:
        async def fetch(folder: Path, old: Source | None) -> Source:
            file = folder / "source"
            if old and old.url != url:
                # The address that the browser found works until the publisher replaces the file.
                with suppress(Upstream, NoData):
                    return await self._download(old.url, file, old)
            try:
                return await self._download(url, file, old if old and old.url == url else None)
            except NoData as page:
                if is_service or not self._browser.handles(url) or not await asyncio.to_thread(_has_script, file):
                    raise
                report_status(say("status-browser"))
                if not (revealed := await self._browser.find_file(url)):
                    raise page.adding(say("page-revealed-no-file")) from None
            return await self._download(revealed, file, None)

        status = say("status-downloading", host=parse_url(url).host)
        return await self._store.get(digest("source", url), Source, status, fetch, self._settings.file_fresh_seconds)

    async def _download(self, url: str, path: Path, old: Source | None) -> Source:
        reply = (await self._http.get(url, headers=old.validators if old else None, to=path)).checked()
        if reply.status == 304 and old:
            return old.model_copy(update={"fetched_at": time.time()})
        if reply.status not in (200, 203, 204):
            raise Upstream("link-gives-part", status=reply.status)
        file, content_id, opening = await asyncio.to_thread(_inspect, path)
        if not opening or is_web_page(opening):
            raise no_data(opening)
        conditions = {"etag": "if-none-match", "last-modified": "if-modified-since"}
        return Source(
            file=file,
            fetched_at=time.time(),
            url=url,
            content_id=content_id,
            validators={
                ask: value
                for told, ask in conditions.items()
                if (value := reply.headers.get(told, "")) and value.isascii()
            },
            is_wfs=b"WFS_Capabilities" in opening[:1_000],
        )
