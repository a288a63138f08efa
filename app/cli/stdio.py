"""`--stdio`: one of the servers, with a listener for Berlin's file links."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import uvicorn
from mcp.server.lowlevel import Server
from starlette.applications import Starlette
from starlette.middleware import Middleware

from app.core.settings import Settings
from app.mcpkit.calls import Calls
from app.mcpkit.stdio import speak_stdio
from app.runtime import berlin_services, companion
from app.tools.server import berlin_server, berlin_toolbox
from app.web.http.downloads import FILES_ROUTE
from app.web.http.guard import HostGuard


class _FileServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """A signal must end the whole process, not only this listener."""
        yield


@asynccontextmanager
async def _berlin_with_links(settings: Settings, calls: Calls) -> AsyncIterator[Server[Any]]:
    """Links need an HTTP server, so /files alone is served on a free loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        settings = settings.model_copy(update={"public_url": f"http://127.0.0.1:{listener.getsockname()[1]}"})
        async with berlin_services(settings, is_serving=True) as services:
            app = Starlette(routes=[FILES_ROUTE], middleware=[Middleware(HostGuard, settings)])
            app.state.services, app.state.calls = services, calls
            files = _FileServer(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=1))
            serving = asyncio.create_task(files.serve([listener]))
            try:
                yield berlin_server(settings, berlin_toolbox(services, calls))
            finally:
                files.should_exit = True
                await serving


async def serve_stdio(settings: Settings, name: str) -> None:
    open_server = _berlin_with_links if name == "berlin" else companion(name).open_server
    async with open_server(settings, Calls(settings)) as server:
        await speak_stdio(server)
