import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from typing import Any

from mcp.server.lowlevel import Server

from app.companions.capacity.settings import Connection, Names, load_settings
from app.core.failures import Invalid
from app.core.settings import Settings
from app.mcpkit.calls import Calls
from app.mcpkit.operation import Function
from app.mcpkit.server import build_server
from app.mcpkit.toolbox import SAMPLE_DATA, Toolbox

_INSTRUCTIONS = (
    "Matches free staff capacity to a need. Start from a task (list_tasks, find_capacities_for_task) or from free text "
    "(extract_requirements). Show the requirements, ask the user, and pass on their answer with "
    "confirm_requirements; never "
    "confirm for them. Then find_matching_capacities, and refine by its SEARCH_ID. Pass ids on exactly."
)


def bearer_token() -> str:
    if not (token := load_settings().token):
        raise Invalid("capacity-needs-token")
    _check_installed()
    return token.get_secret_value()


def _check_installed() -> None:
    if not find_spec("openai") or not find_spec("trino"):
        raise Invalid("capacity-needs-extra")


def tools() -> tuple[tuple[Function, ...], tuple[Function, ...]]:
    """All tools, and those of them that change a draft's state. Imported late, since they need the extra."""
    _check_installed()
    from app.companions.capacity import requirement_tools as gather
    from app.companions.capacity import search_tools as search
    from app.companions.capacity import task_tools as tasks

    stateful = (
        gather.update_requirements,
        gather.show_pending_requirements,
        gather.request_requirements_confirmation,
        gather.confirm_requirements,
    )
    return (
        tasks.list_tasks,
        tasks.get_task_details,
        tasks.validate_task_requirements,
        tasks.find_capacities_for_task,
        gather.extract_requirements,
        gather.collect_structured_requirement_data,
        *stateful,
        search.find_matching_capacities,
        search.filter_search_results,
        search.get_search_results,
    ), stateful


@asynccontextmanager
async def open_server(settings: Settings, calls: Calls) -> AsyncIterator[Server[Any]]:
    functions, stateful = tools()
    from app.companions.capacity.desk import Desk

    own = load_settings()
    if settings.demo:
        own = own.model_copy(update={"connection": Connection(), "names": Names(), "data_dir": None})
    banner = "" if own.connection.host or own.data_dir else SAMPLE_DATA
    # The driver's warnings quote its requests.
    logging.getLogger("trino").setLevel(logging.CRITICAL)
    desk = Desk(own)
    try:
        toolbox = Toolbox(functions, lambda tool, given: tool(desk, **given), calls, banner)
        yield build_server("capacity-matching", _INSTRUCTIONS, toolbox, stateful=stateful)
    finally:
        await desk.model.close()
