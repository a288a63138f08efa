"""MCP prompts for the usual jobs."""

from typing import Any, NamedTuple

import mcp_types as types
from mcp import MCPError
from mcp.server.context import ServerRequestContext


class _Job(NamedTuple):
    description: str
    argument: str
    text: str


_JOBS = {
    "explore_topic": _Job(
        "See what Berlin's portal has on a topic, and what it could answer.",
        "topic",
        "What open data does Berlin have on this topic: {}\n\nSearch with search_berlin_datasets, look at "
        "the two or three "
        "best readable datasets with get_schema, and tell me for each its period, its level of detail and its gaps. "
        "End with three questions that this data can answer.",
    ),
    "compare_districts": _Job(
        "Rank the twelve Bezirke by a measure, per resident, with a map.",
        "measure",
        "Compare Berlin's districts by: {}\n\nFind the dataset, and a population table of about the same "
        "year. Check both with "
        "get_schema. In one query_data call, aggregate each by bezirk_id, join them with bezirke, and rank "
        "by the rate per "
        "resident. Draw it with create_chart as a map. Report every warning, the years and the sources.",
    ),
    "show_trend": _Job(
        "Draw how a measure has changed over time.",
        "measure",
        "How has this changed over time in Berlin: {}\n\nFind a dataset with dates, yearly sheets (stack "
        "them with a table "
        "pattern) or other years. Aggregate by period with query_data, leave out total rows and unfinished "
        "periods, and "
        "draw a line with create_chart. Name the sources.",
    ),
}


async def list_prompts(_context: ServerRequestContext[Any], _params: Any) -> types.ListPromptsResult:
    return types.ListPromptsResult(
        prompts=[
            types.Prompt(
                name=name,
                description=job.description,
                arguments=[
                    types.PromptArgument(
                        name=job.argument, description=f"The {job.argument}, in German or English.", required=True
                    )
                ],
            )
            for name, job in _JOBS.items()
        ]
    )


async def get_prompt(
    _context: ServerRequestContext[Any], params: types.GetPromptRequestParams
) -> types.GetPromptResult:
    job = _JOBS.get(params.name)
    if not job or not (value := (params.arguments or {}).get(job.argument)):
        usage = ", ".join(f"{name}({job.argument})" for name, job in _JOBS.items())
        raise MCPError(types.INVALID_PARAMS, f"The prompts are {usage}.")
    message = types.PromptMessage(role="user", content=types.TextContent(text=job.text.format(value)))
    return types.GetPromptResult(description=job.description, messages=[message])
