"""The two CKAN actions that this server needs."""

import asyncio
import logging
from collections.abc import Mapping
from typing import Any

import orjson

from app.catalog.models import Dataset, dataset_from_ckan
from app.core.failures import Upstream
from app.net.client import HttpClient, Reply
from app.readers.formats.sniff import page_title

log = logging.getLogger(__name__)
# The portal allows 1,000, but such a page takes tens of megabytes to parse.
_PAGE_ROWS = 500
# CKAN skips a damaged record of its index and still counts it. More missing than this is a broken answer.
_MOST_SKIPPED, _MOST_SKIPPED_SHARE = 5, 0.01


def _result(reply: Reply) -> dict[str, Any]:
    try:
        answer = orjson.loads(reply.checked().body)
    except orjson.JSONDecodeError:
        if not reply.body.strip():
            raise Upstream("portal-gives-nothing") from None
        raise Upstream("portal-gives-page", title=page_title(reply.body)) from None
    if not isinstance(answer, dict) or not isinstance(result := answer.get("result"), dict):
        raise Upstream("portal-not-ckan")
    return result


def _page(reply: Reply, known: Mapping[str, Dataset]) -> tuple[int, list[Dataset]]:
    result = _result(reply)
    count, records = result.get("count"), result.get("results")
    if not isinstance(count, int) or not isinstance(records, list):
        raise Upstream("portal-not-ckan")
    fetched = (dataset_from_ckan(record) for record in records if isinstance(record, dict))
    # Keeping the unchanged ones spares a second catalogue in memory at every refresh.
    return count, [known[dataset.id] if known.get(dataset.id) == dataset else dataset for dataset in fetched]


def _is_ckan_refusal(reply: Reply) -> bool:
    """CKAN answers 404 for no such dataset and 403 for a withdrawn one. A firewall's 403 is not in its JSON."""
    try:
        return reply.status in (403, 404) and orjson.loads(reply.body)["success"] is False
    except (ValueError, TypeError, KeyError):
        return False


class Ckan:
    def __init__(self, url: str, http: HttpClient) -> None:
        self._url = url.rstrip("/")
        self._http = http

    async def all_datasets(self, known: Mapping[str, Dataset] | None = None) -> list[Dataset]:
        """All that the catalogue can list, or a failure: never a part of it."""
        datasets: list[Dataset] = []
        while True:
            params: dict[str, str | int] = {"q": "*:*", "sort": "name asc", "rows": _PAGE_ROWS, "start": len(datasets)}
            reply = await self._http.get(f"{self._url}/package_search", params, retry_empty=True)
            count, page = await asyncio.to_thread(_page, reply, known or {})
            datasets += page
            if not page or len(datasets) >= count:
                break
        distinct = {dataset.id: dataset for dataset in datasets}
        missing = count - len(distinct)
        if not distinct or missing > max(_MOST_SKIPPED, count * _MOST_SKIPPED_SHARE):
            raise Upstream("catalog-incomplete", received=len(distinct), count=count)
        if missing > 0:
            log.warning("The portal counts %d datasets that it does not list; they open by their id only", missing)
        return list(distinct.values())

    async def dataset(self, name_or_id: str) -> Dataset | None:
        reply = await self._http.get(f"{self._url}/package_show", {"id": name_or_id}, retry_empty=True)
        return None if _is_ckan_refusal(reply) else dataset_from_ckan(_result(reply))
