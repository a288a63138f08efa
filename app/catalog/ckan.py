"""The two CKAN actions that this server needs."""

import asyncio
from collections.abc import Mapping
from typing import Any

import orjson

from app.catalog.models import Dataset, dataset_from_ckan
from app.errors import Upstream
from app.net.client import HttpClient, Reply
from app.readers.sniff import page_title

# The portal allows 1,000, but such a page takes tens of megabytes to parse.
_PAGE_ROWS = 500


def _result(reply: Reply) -> dict[str, Any]:
    try:
        answer = orjson.loads(reply.checked().body)
    except orjson.JSONDecodeError:
        what = f'a web page titled "{page_title(reply.body)}"' if reply.body.strip() else "nothing"
        raise Upstream(f"The portal answered with {what} in place of its catalogue.") from None
    if not isinstance(answer, dict) or not isinstance(result := answer.get("result"), dict):
        raise Upstream("The portal's answer is not that of a CKAN catalogue.")
    return result


def _page(reply: Reply, known: Mapping[str, Dataset]) -> tuple[int, list[Dataset]]:
    result = _result(reply)
    count, records = result.get("count"), result.get("results")
    if not isinstance(count, int) or not isinstance(records, list):
        raise Upstream("The portal's answer lacks its list of datasets.")
    fetched = (dataset_from_ckan(record) for record in records if isinstance(record, dict))
    # Keeping the unchanged ones spares a second catalogue in memory at every refresh.
    return count, [known[dataset.id] if known.get(dataset.id) == dataset else dataset for dataset in fetched]


class Ckan:
    def __init__(self, url: str, http: HttpClient) -> None:
        self._url = url.rstrip("/")
        self._http = http

    async def all_datasets(self, known: Mapping[str, Dataset] | None = None) -> list[Dataset]:
        """The whole catalogue, or a failure: never a part of it."""
        datasets: list[Dataset] = []
        while True:
            params: dict[str, str | int] = {"q": "*:*", "sort": "name asc", "rows": _PAGE_ROWS, "start": len(datasets)}
            reply = await self._http.get(f"{self._url}/package_search", params, retry_empty=True)
            count, page = await asyncio.to_thread(_page, reply, known or {})
            datasets += page
            if not page or len(datasets) >= count:
                break
        distinct = {dataset.id: dataset for dataset in datasets}
        if not distinct or len(distinct) != count:
            raise Upstream(f"The portal listed {len(distinct):,} of its {count:,} datasets.")
        return list(distinct.values())

    async def dataset(self, name_or_id: str) -> Dataset | None:
        reply = await self._http.get(f"{self._url}/package_show", {"id": name_or_id}, retry_empty=True)
        # CKAN answers 403 for a dataset that was withdrawn.
        return None if reply.status in (403, 404) else dataset_from_ckan(_result(reply))
