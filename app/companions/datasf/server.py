from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.server.lowlevel import Server

from app.companions.datasf import tools
from app.companions.datasf.demo import SOCRATA
from app.companions.datasf.settings import DataSfSettings
from app.companions.datasf.socrata import Socrata
from app.core.settings import Settings
from app.mcpkit.calls import Calls
from app.mcpkit.operation import Function
from app.mcpkit.server import build_server
from app.mcpkit.toolbox import SAMPLE_DATA, Toolbox
from app.net.client import HttpClient

TOOLS: tuple[Function, ...] = (tools.search_datasf, tools.list_datasf, tools.get_schema, tools.query_datasf)
_INSTRUCTIONS = (
    "San Francisco's open data. Find a dataset with search_datasf, read get_schema, then aggregate with query_datasf."
)


def bearer_token() -> None:
    """Public data needs none."""


@asynccontextmanager
async def open_server(settings: Settings, calls: Calls) -> AsyncIterator[Server[Any]]:
    http = HttpClient(settings, httpx2.ASGITransport(SOCRATA) if settings.demo else None)
    socrata = Socrata(DataSfSettings(), http)
    try:
        banner = SAMPLE_DATA if settings.demo else ""
        yield build_server(
            "datasf", _INSTRUCTIONS, Toolbox(TOOLS, lambda tool, given: tool(socrata, **given), calls, banner)
        )
    finally:
        await http.close()
