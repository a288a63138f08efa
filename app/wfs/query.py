"""Counts and fetches the features that match a filter: all of them once, or an error."""

import re
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from app.core.failures import TooLarge, Upstream
from app.core.filters import Where
from app.core.messages import say
from app.core.settings import Settings
from app.geo.crs import Box
from app.readers.parsed import ReadOptions
from app.wfs.client import LayerClient, Parameters
from app.wfs.documents import Attributes, Refusal
from app.wfs.filters import short_filters
from app.wfs.pages import Expectation, Page, repeats
from app.workers.flights import report_status, together

_WANTS_SORT = re.compile(r"sort|natural order|primary key", re.I)
# Proxies commonly refuse a request line of more than 8,192 bytes. The rest is for paging and the format.
_LONGEST_URL = 7_800
# GML leaves out what is null, so one feature may not show every attribute.
_FEATURES_TO_LEARN_FROM = 50
_ROUND_COUNT = 100


@dataclass(frozen=True)
class _Share:
    """The features that one request's filter selects. A long `where` takes several."""

    filter: Parameters
    counted: int
    is_whole_count: bool


class LayerQuery:
    """Call `count` first."""

    def __init__(self, settings: Settings, client: LayerClient, options: ReadOptions) -> None:
        self._settings = settings
        self._client = client
        self._order: Parameters = {}
        self._takes_start_zero = True
        self._shares: list[_Share] = []
        self.expected = Expectation(client.layer.crs, Attributes(), {}, options)

    @property
    def at_least(self) -> int:
        return sum(share.counted for share in self._shares)

    @property
    def total(self) -> int | None:
        """How many features match; None if the service will not say."""
        return self.at_least if all(share.is_whole_count for share in self._shares) else None

    async def count(self, where: Where, bbox: Box | None) -> None:
        attributes = await self._client.attributes()
        if where and not attributes.names:
            attributes = (await self._fetch({}, 0, _FEATURES_TO_LEARN_FROM)).attributes
        self.expected = replace(self.expected, attributes=attributes, where=where)

        def fits(filter: Parameters) -> bool:
            return len(self._client.url("GetFeature", self._full_order()) + urlencode(filter)) <= _LONGEST_URL

        self._shares = [await self._counted(filter) for filter in short_filters(where, bbox, attributes, fits)]
        if self.total is not None:
            self._forget_pages_of_another_count()

    async def window(self, offset: int, limit: int) -> list[Page]:
        """Some of the features, in the order that `all_pages` gives them."""
        pages, before, position = [], 0, offset
        for share in self._shares:
            is_inside = before <= position and (position < before + share.counted or share is self._shares[-1])
            if is_inside and position < offset + limit:
                pages.append(await self._fetch(share.filter, position - before, offset + limit - position, before))
                position += pages[-1].size
            before += share.counted
        return pages

    async def all_pages(self) -> list[Page]:
        self._check_limit(self.at_least)
        pages: list[Page] = []
        for share in self._shares:
            pages += await self._pages_once_each(share, before=sum(page.size for page in pages))
        self._check_no_repeats(pages)
        return pages

    async def _counted(self, filter: Parameters) -> _Share:
        hits = await self._client.hits(filter)
        if hits is None:
            return _Share(filter, 0, is_whole_count=False)
        may_be_capped = hits == self._client.count_cap or (hits > 0 and hits % _ROUND_COUNT == 0)
        if may_be_capped and await self._goes_on_after(filter, hits):
            return _Share(filter, hits + 1, is_whole_count=False)
        return _Share(filter, hits, is_whole_count=True)

    async def _goes_on_after(self, filter: Parameters, count: int) -> bool:
        """A service may stop counting at its cap. If it cannot be asked, only the cap that it states is doubted."""
        is_stated_cap = count == self._client.count_cap
        try:
            beyond = await self._fetch(filter, count, 1)
            if not beyond.size:
                return False
            ignores_start = beyond.fingerprints == (await self._fetch(filter, 0, 1)).fingerprints
        except Refusal:
            return is_stated_cap
        return is_stated_cap or not ignores_start

    def _forget_pages_of_another_count(self) -> None:
        """Pages that an earlier try left are of no use once the layer has changed."""
        arrived = self._client.arrived
        if arrived.total not in (None, self.total):
            arrived.pages.clear()
        arrived.total = self.total

    async def _pages_once_each(self, share: _Share, before: int) -> list[Page]:
        order = self._order
        pages = await self._pages(share, before)
        if self._order != order or (repeats(pages) and self._sort()):
            pages = await self._pages(share, before)
        self._check_no_repeats(pages)
        received = sum(page.size for page in pages)
        if share.is_whole_count and {received, *(page.matched for page in pages)} - {None, share.counted}:
            self._client.arrived.pages.clear()
            raise Upstream("service-count-differs", announced=share.counted, received=received)
        return pages

    async def _pages(self, share: _Share, before: int) -> list[Page]:
        first = await self._fetch(share.filter, 0, self._settings.wfs_page_size, before)
        if not first.size:
            return [first]
        following = self._counted_pages if share.is_whole_count else self._pages_to_the_end
        return [first, *await following(share, first, before)]

    async def _counted_pages(self, share: _Share, first: Page, before: int) -> list[Page]:
        # The first page shows the cap that the service applies.
        size, pages = first.size, {}
        starts = iter(range(size, share.counted, size))

        async def work() -> None:
            for start in starts:
                pages[start] = await self._fetch(share.filter, start, size, before)
                done = before + min((len(pages) + 1) * size, share.counted)
                report_status(say("status-features", done=done, total=self.at_least, layer=self._client.layer.name))

        await together(*(work() for _ in range(self._settings.wfs_parallel_pages)))
        return [pages[start] for start in sorted(pages)]

    async def _pages_to_the_end(self, share: _Share, first: Page, before: int) -> list[Page]:
        pages: list[Page] = []
        start = first.size
        # The first page again means that the service ignores startIndex, which shows as repeats.
        while not pages or (pages[-1].size and pages[-1].fingerprints != first.fingerprints):
            self._check_limit(before + start)
            pages.append(await self._fetch(share.filter, start, self._settings.wfs_page_size, before))
            start += pages[-1].size
            report_status(say("status-features-so-far", done=before + start, layer=self._client.layer.name))
        return pages

    async def _fetch(self, filter: Parameters, start: int, count: int, before: int = 0) -> Page:
        """GeoServer orders by key only with a startIndex, even one of 0, and refuses that where there is no key."""
        while True:
            order = self._order
            position = {"startIndex": start} if start or self._takes_start_zero else {}
            try:
                parameters = {**filter, **order, **position, "count": count}
                return await self._client.page(parameters, before + start + 1, self.expected)
            except Refusal as refusal:
                if not _WANTS_SORT.search(refusal.report) or order or not position:
                    raise
                if not self.expected.attributes.names:
                    await self._learn_attributes()
                if not self._sort() and not self._order:
                    if start:
                        raise
                    self._takes_start_zero = False

    async def _learn_attributes(self) -> None:
        unfiltered = replace(self.expected, where={})
        sample = await self._client.page({"count": _FEATURES_TO_LEARN_FROM}, 1, unfiltered)
        self.expected = replace(self.expected, attributes=sample.attributes)

    def _full_order(self) -> Parameters:
        """By all attributes, since no single one need be unique."""
        names = self.expected.attributes.names
        return {"sortBy": ",".join(names)} if names else {}

    def _sort(self) -> bool:
        """Sort from now on. False if that is nothing new."""
        was_sorted, self._order = bool(self._order), self._full_order()
        return bool(self._order) and not was_sorted

    def _check_no_repeats(self, pages: list[Page]) -> None:
        if repeated := repeats(pages):
            self._client.arrived.pages.clear()
            raise Upstream("service-repeats", count=repeated)

    def _check_limit(self, count: int) -> None:
        if count > self._settings.max_features:
            raise TooLarge(
                "layer-too-large", count=count, exact="yes" if self.total else "no", most=self._settings.max_features
            )
