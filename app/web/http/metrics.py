"""Prometheus metrics, at /metrics."""

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.requests import Request
from starlette.responses import Response

from app.service.services import Services

_SECONDS = (0.005, 0.02, 0.1, 0.5, 2, 10, 40)


class Metrics:
    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._calls = Counter("berlin_mcp_calls", "Calls.", ["tool", "outcome"], registry=registry)
        self._seconds = Histogram(
            "berlin_mcp_call_seconds", "Time per call.", ["tool"], buckets=_SECONDS, registry=registry
        )
        self._cache = Counter(
            "berlin_mcp_cache_calls", "Calls that used the table cache.", ["result"], registry=registry
        )
        self._workers = Gauge("berlin_mcp_workers", "Worker processes.", ["lane"], registry=registry)
        self._age = Gauge("berlin_mcp_catalog_age_seconds", "Age of the catalogue's copy.", registry=registry)

    def observe(self, tool: str, outcome: str, seconds: float, cache_hit: bool | None) -> None:
        self._calls.labels(tool, outcome).inc()
        self._seconds.labels(tool).observe(seconds)
        if cache_hit is not None:
            self._cache.labels("hit" if cache_hit else "miss").inc()

    async def expose(self, request: Request) -> Response:
        services: Services = request.app.state.services
        self._workers.labels("load").set(len(services.load_workers.pids))
        self._workers.labels("query").set(len(services.query_workers.pids))
        self._workers.labels("png").set(len(services.png_workers.pids))
        self._workers.labels("export").set(len(services.export_workers.pids))
        self._age.set(services.catalog.snapshot.age if services.catalog.snapshot else float("nan"))
        return Response(generate_latest(self._registry), media_type=CONTENT_TYPE_LATEST)
