"""`berlin-open-data-mcp doctor`: tries the set-up and each outside service once, and says what would cure a fault."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from app.berlin.area_tables import AREA_TABLES
from app.catalog.models import Dataset, Resource
from app.core.failures import Failure, Invalid, Upstream
from app.core.filters import Like, Where
from app.core.machine import memory_to_use_mb
from app.core.settings import MEGABYTE, Settings
from app.net.client import parse_url
from app.places import streets
from app.places.gazetteer import STATIONS
from app.runtime import berlin_services
from app.service.queries import run_query
from app.service.services import Services
from app.tables.address import TableRef
from app.tables.crosswalk import BLOCKS
from app.tables.views import View, page
from app.wording import word
from app.workers.flights import StillLoading

_SECONDS = 55
# One user's search, workbook and map.
_LEAST_MEMORY_MB = 500
_CURE_FOR_A_LAYER = "Check BERLIN_MCP_GEO_URL; if the service is in maintenance, try again later."
_SOME_STREETS = {streets.STREET: [Like("l?nden*")]}
# Some of the office's links are dead at any time, which is no fault of the set-up.
_FILES_TRIED = 3


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[[], Awaitable[str]]
    """Returns what it found, or raises a failure."""
    cure: str


@dataclass(frozen=True)
class Diagnosis:
    name: str
    is_sound: bool
    text: str


async def _cache_folder(settings: Settings) -> str:
    folder = settings.cache_dir
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(b"test")
    except OSError as error:
        raise Invalid("doctor-folder-not-writable", folder=str(folder), exception=error.strerror or "") from None
    free = shutil.disk_usage(folder).free / MEGABYTE
    if free < 2 * settings.max_file_mb:
        raise Invalid("doctor-folder-full", folder=str(folder), megabytes=round(free))
    advice = f"; lower BERLIN_MCP_CACHE_MB ({settings.cache_mb:,.0f}) to fit" if free < settings.cache_mb else ""
    return f"{folder}, {free:,.0f} MB free{advice}"


async def _memory(services: Services) -> str:
    given, has = services.settings.memory_mb, memory_to_use_mb()
    if has < min(given, _LEAST_MEMORY_MB):
        raise Invalid("doctor-little-memory", megabytes=has, least=_LEAST_MEMORY_MB)
    await run_query(services, "SELECT count(*) FROM bezirke", {})
    return f"{given:,} MB, and a worker runs a query"


async def _browser(services: Services) -> str:
    return f"Chromium {await services.browser.version()}"


async def _catalogue(services: Services) -> str:
    return f"{len((await services.catalog.current()).datasets):,} datasets at {services.settings.ckan_url}"


async def _area_layer(services: Services, name: str) -> str:
    rows = await services.query_workers.run(page, View(await services.areas.get(name)), None, 0, 1)
    if not rows.total:
        raise Upstream("doctor-layer-empty")
    return f"{rows.total:,} areas"


async def _one_feature(services: Services, layer: str, where: Where | None = None) -> str:
    found = (await services.areas.layer(layer, where, (0, 1))).entry
    if not found.info.rows:
        raise Upstream("doctor-layer-empty")
    return f"{found.sample_of or found.info.rows:,} features" + (" match a pattern" if where else "")


async def _stations(services: Services) -> str:
    return f"{(await services.tables.load(TableRef(dataset_id=STATIONS))).info.rows:,} rows"


def _is_open_data(url: str) -> bool:
    return parse_url(url).path.startswith("/opendata/")


async def _files_of_the_office(services: Services) -> list[tuple[Dataset, Resource]]:
    newest_first = sorted((await services.catalog.current()).datasets, key=lambda d: d.modified, reverse=True)
    return [
        (dataset, resource)
        for dataset in newest_first
        for resource in dataset.resources
        if resource.readable and services.browser.handles(resource.url) and _is_open_data(resource.url)
    ]


async def _statistics_office(services: Services) -> str:
    async def read(dataset: Dataset, resource: Resource) -> str:
        table = await services.tables.load(TableRef(dataset_id=dataset.name, resource_id=resource.id))
        return f"{table.info.rows:,} rows from {resource.url}"

    trouble: Failure = Upstream("doctor-no-office-file")
    tries = [asyncio.create_task(read(*file)) for file in (await _files_of_the_office(services))[:_FILES_TRIED]]
    try:
        for attempt in asyncio.as_completed(tries):
            try:
                return await attempt
            except Failure as failure:
                trouble = failure
        raise trouble
    finally:
        for task in tries:
            task.cancel()
        await asyncio.gather(*tries, return_exceptions=True)


def _checks(settings: Settings, services: Services) -> list[Check]:
    layers = {kind.layer: name for name, kind in reversed(AREA_TABLES.items())}
    checks = [
        Check(
            "cache folder",
            partial(_cache_folder, settings),
            "Set BERLIN_MCP_CACHE_DIR to a folder that this user can write; for a Railway volume, RAILWAY_RUN_UID=0.",
        ),
        Check("memory", partial(_memory, services), "Give the server more, or raise BERLIN_MCP_WORKER_MEMORY_MB."),
        Check(
            "catalogue",
            partial(_catalogue, services),
            "Check BERLIN_MCP_CKAN_URL, and that this machine reaches it without a proxy.",
        ),
        *(
            Check(f"layer {layer}", partial(_area_layer, services, name), _CURE_FOR_A_LAYER)
            for layer, name in reversed(layers.items())
        ),
        Check("addresses", partial(_one_feature, services, streets.LAYER, _SOME_STREETS), _CURE_FOR_A_LAYER),
        Check("residents by block", partial(_one_feature, services, BLOCKS), _CURE_FOR_A_LAYER),
        Check("stations", partial(_stations, services), "Until their dataset opens again, no station can be found."),
    ]
    with_a_browser = [
        Check("browser", partial(_browser, services), "Install Chromium, or point BERLIN_MCP_CHROMIUM_PATH at it."),
        Check(
            "statistics office",
            partial(_statistics_office, services),
            "Mend the catalogue and the browser first; then check BERLIN_MCP_BROWSER_HOSTS, and the link by hand.",
        ),
    ]
    return checks if settings.demo else checks + with_a_browser


async def _diagnosis(check: Check) -> Diagnosis:
    try:
        async with asyncio.timeout(_SECONDS):
            return Diagnosis(check.name, True, await check.run())
    except (TimeoutError, StillLoading):
        return Diagnosis(check.name, False, f"No answer in time. {check.cure}")
    except Failure as failure:
        return Diagnosis(check.name, False, f"{word(failure)} {check.cure}")


async def examine(settings: Settings) -> AsyncIterator[Diagnosis]:
    """All checks run at once, on an empty cache, so that no saved copy hides a fault."""
    with tempfile.TemporaryDirectory() as empty:
        async with berlin_services(settings.model_copy(update={"cache_dir": Path(empty)})) as services:
            running = [asyncio.create_task(_diagnosis(check)) for check in _checks(settings, services)]
            for task in running:
                yield await task
