"""Puts the HTTP server together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from app.core.settings import Settings
from app.core.version import VERSION
from app.mcpkit.calls import Calls
from app.runtime import berlin_services, companion
from app.service.services import Services
from app.tools.server import berlin_server, berlin_toolbox
from app.web.http.downloads import FILES_ROUTE
from app.web.http.endpoint import McpEndpoint
from app.web.http.guard import HostGuard
from app.web.http.rate_limit import RateLimit
from app.web.http.sessions import Sessions
from app.web.page.api import API_ROUTE
from app.web.page.files import PAGE_ROUTES
from app.workers.memory import release_memory_forever

log = logging.getLogger(__name__)
_MCP_METHODS = ["GET", "POST", "DELETE"]


async def _health(request: Request) -> Response:
    services: Services = request.app.state.services
    snapshot = services.catalog.snapshot
    catalog = {
        "datasets": len(snapshot.datasets) if snapshot else 0,
        "age_seconds": round(snapshot.age) if snapshot else None,
    }
    health = {"status": "ok", "version": VERSION, "demo": services.settings.demo, "catalog": catalog}
    return JSONResponse(health | ({"crawl": services.crawler.progress._asdict()} if services.crawler else {}))


async def _chat(socket: WebSocket) -> None:
    await socket.app.state.chat.serve(socket)


def _mcp_routes(path: str, endpoint: McpEndpoint) -> list[Route]:
    """Behind a proxy, a redirect for a trailing slash would lead to plain HTTP, where a POST becomes a GET."""
    return [Route(spelling, endpoint, methods=_MCP_METHODS) for spelling in (path, f"{path}/")]


def create_app(settings: Settings | None = None) -> Starlette:
    """The ASGI app. Without `settings`, they are read from the environment."""
    settings = settings or Settings()
    calls = Calls(settings)
    berlin = McpEndpoint(settings)
    companions = {name: McpEndpoint(settings, companion(name).bearer_token()) for name in settings.companions}
    routes: list[BaseRoute] = [
        *_mcp_routes("/mcp", berlin),
        Route("/health", _health),
        FILES_ROUTE,
        API_ROUTE,
        *PAGE_ROUTES,
        *(route for name, endpoint in companions.items() for route in _mcp_routes(f"/{name}/mcp", endpoint)),
    ]
    if settings.anthropic_api_key:
        routes.append(WebSocketRoute("/chat", _chat))
    if settings.metrics:
        from app.web.http.metrics import Metrics

        metrics = Metrics()
        calls.observer = metrics.observe
        routes.append(Route("/metrics", metrics.expose))

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            app.state.calls = calls
            services = app.state.services = await stack.enter_async_context(berlin_services(settings, is_serving=True))
            toolbox, sessions = berlin_toolbox(services, calls), Sessions(services.secret, services.home)
            await stack.enter_async_context(berlin.serving(berlin_server(settings, toolbox), sessions))
            for name, endpoint in companions.items():
                own = await stack.enter_async_context(companion(name).open_server(settings, calls))
                await stack.enter_async_context(endpoint.serving(own, sessions))
            if settings.anthropic_api_key:
                from app.web.chat.socket import open_chat

                app.state.chat = await stack.enter_async_context(open_chat(settings, toolbox))
            stack.callback(asyncio.create_task(release_memory_forever()).cancel)
            log.info("The page is at %s/ and MCP at %s/mcp", settings.base_url, settings.base_url)
            yield

    # The guard has already refused every origin that may not call.
    cors = Middleware(
        CORSMiddleware,
        allow_origin_regex=".*",
        allow_methods=_MCP_METHODS,
        allow_headers=["*"],
        expose_headers=["mcp-session-id", "retry-after"],
    )
    return Starlette(
        routes=routes,
        lifespan=lifespan,
        middleware=[Middleware(HostGuard, settings), cors, Middleware(RateLimit, settings)],
    )
