"""Socrata's Discovery, Views and Resource APIs."""

from dataclasses import dataclass
from typing import Any

import orjson
from cachetools import TTLCache

from app.companions.datasf.settings import DataSfSettings
from app.companions.failures import ApiError, without_secrets
from app.core.failures import Busy, Failure, Invalid, NotFound, TooLarge, Upstream
from app.core.spelling import shorten
from app.net.client import HttpClient
from app.net.waits import told_to_wait
from app.workers.flights import record_cache

_FAILURES: dict[int, type[Failure]] = {400: Invalid, 404: NotFound, 429: Busy}


@dataclass(frozen=True)
class Listing:
    id: str
    name: str
    description: str
    category: str


@dataclass(frozen=True)
class Schema:
    name: str
    columns: list[tuple[str, str, str]]
    """Name, field name and data type."""


class Socrata:
    def __init__(self, settings: DataSfSettings, http: HttpClient) -> None:
        self.settings = settings
        self._http = http
        self._url = (settings.url or f"https://{settings.domain}").rstrip("/")
        self._schemas: TTLCache[str, Schema] = TTLCache(500, settings.schema_seconds)

    async def discover(self, **parameters: str | int) -> tuple[list[Listing], int]:
        domain = self.settings.domain
        answer = await self._get(
            self.settings.discovery_url, {"domains": domain, "search_context": domain, "only": "datasets"} | parameters
        )
        try:
            listings = [
                Listing(
                    item["resource"]["id"],
                    item["resource"]["name"],
                    item["resource"].get("description") or "",
                    (item.get("classification") or {}).get("domain_category") or "",
                )
                for item in answer["results"]
            ]
            return listings, int(answer.get("resultSetSize", len(listings)))
        except (KeyError, TypeError):
            raise ApiError("socrata-list-unknown") from None

    async def schema(self, dataset_id: str) -> tuple[Schema, bool]:
        """The schema, and whether it came from the cache."""
        known = self._schemas.get(dataset_id)
        record_cache(hit=bool(known))
        if known:
            return known, True
        view = await self._get(f"{self._url}/api/views/{dataset_id}.json", {})
        try:
            schema = Schema(view["name"], [(c["name"], c["fieldName"], c["dataTypeName"]) for c in view["columns"]])
        except (KeyError, TypeError):
            raise ApiError("socrata-no-columns") from None
        self._schemas[dataset_id] = schema
        return schema, False

    async def rows(self, dataset_id: str, soql: str) -> list[Any]:
        rows = await self._get(f"{self._url}/resource/{dataset_id}.json", {"$query": soql})
        if not isinstance(rows, list):
            raise ApiError("socrata-no-rows")
        return rows

    async def _get(self, url: str, parameters: dict[str, str | int]) -> Any:
        token = self.settings.app_token
        try:
            reply = await self._http.get(
                url, parameters, headers={"X-App-Token": token.get_secret_value()} if token else None
            )
        except (Upstream, TooLarge) as failure:
            raise ApiError("socrata-unreachable", cause=failure.cause) from None
        if reply.wait:
            raise told_to_wait(reply.host, reply.wait)
        try:
            answer = orjson.loads(without_secrets(reply.body.decode(errors="replace"), token))
        except orjson.JSONDecodeError:
            answer = None
        if reply.status == 200 and answer is not None:
            return answer
        said = answer.get("message") or answer.get("error") if isinstance(answer, dict) else "It gave no JSON."
        raise _FAILURES.get(reply.status, ApiError)(
            "socrata-refused", status=reply.status, report=shorten(str(said), 600)
        )
