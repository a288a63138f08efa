"""Opens the services and MCP servers that the settings ask for."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from importlib import import_module
from typing import Any, Protocol, cast

import httpx2
from mcp.server.lowlevel import Server

from app.core.settings import Settings
from app.mcpkit.calls import Calls
from app.service.services import Services, in_the_background, open_services


class Companion(Protocol):
    """What the `server` module of a companion offers."""

    def bearer_token(self) -> str | None:
        """The token that HTTP callers must show, if any. Raises if one is needed and not set."""

    def open_server(self, settings: Settings, calls: Calls) -> AbstractAsyncContextManager[Server[Any]]: ...


def companion(name: str) -> Companion:
    """Found by name, so that a server without companions never imports them."""
    return cast(Companion, import_module(f"app.companions.{name}.server"))


@asynccontextmanager
async def berlin_services(settings: Settings, is_serving: bool = False) -> AsyncIterator[Services]:
    """Only a server crawls by itself, so that no other command does under a server's settings."""
    transport = None
    if settings.demo:
        from app.demo.samples import DEMO_URL, sample_portal

        transport = httpx2.ASGITransport(sample_portal().app)
        settings = settings.model_copy(
            update={"ckan_url": f"{DEMO_URL}/api/3/action", "geo_url": f"{DEMO_URL}/services/wfs"}
        )
    async with open_services(settings, transport) as services:
        crawling = [services.crawler.keep_crawling()] if is_serving and services.crawler else []
        async with in_the_background(*crawling):
            yield services
