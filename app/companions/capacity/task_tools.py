"""Tools that start from a published task."""

from typing import Annotated
from uuid import UUID

from pydantic import Field

from app.companions.capacity.database import Task
from app.companions.capacity.desk import AvailableFrom, AvailableTo, Desk
from app.companions.capacity.matching import is_spelled_like
from app.companions.capacity.requirement_tools import describe
from app.companions.capacity.requirements import Requirements
from app.companions.capacity.search_tools import results
from app.core.failures import Invalid
from app.mcpkit import markdown as md
from app.mcpkit.toolbox import Reply
from app.service.arguments import Offset

TaskId = Annotated[str, Field(min_length=1, max_length=100, description="A task's id, from list_tasks.")]

_HEADER = ["Task", "Title", "Skills", "Start", "End"]


def _row(task: Task) -> list[object]:
    return [task.id, task.title, ", ".join(task.skills), task.start, task.end]


async def _compared(desk: Desk, task: Task) -> tuple[str, Requirements]:
    """The stored skills and dates beside those in the description, and the latter."""
    if not task.description.strip():
        return "The task has no description to compare its stored skills with.", Requirements()
    described, similarity = await desk.model.extract(task.description), desk.rules.filter_similarity

    def lacking(own: tuple[str, ...] | list[str], others: tuple[str, ...] | list[str]) -> str:
        return ", ".join(name for name in own if not is_spelled_like(name, others, similarity))

    unstored, undescribed = lacking(described.competences, task.skills), lacking(task.skills, described.competences)
    findings = "; ".join(
        filter(None, (unstored and f"not stored: {unstored}", undescribed and f"not described: {undescribed}"))
    )
    rows: list[list[object]] = [
        ["Skills", ", ".join(task.skills), ", ".join(described.competences), findings or "agree"]
    ]
    for name, stored, told in (("Start", task.start, described.start_date), ("End", task.end, described.end_date)):
        rows.append([name, stored, told, "not described" if not told else "agree" if stored == told else "differ"])
    return md.table(["Field", "Stored", "In the description", "Finding"], rows), described


async def list_tasks(
    desk: Desk, offset: Offset = 0, limit: Annotated[int, Field(ge=1, le=50, description="Tasks on a page.")] = 20
) -> str:
    """List the published tasks, with their skills and dates."""
    tasks = await desk.database.tasks()
    page = tasks[offset : offset + limit]
    return md.blocks(
        f"# {len(page)} of {len(tasks):,} published tasks",
        md.table(_HEADER, map(_row, page)),
        md.next_steps(
            f"Details: {md.call('get_task_details', task_id=page[0].id)}"
            if page
            else f"Start over: {md.call('list_tasks')}",
            f"Next page: {md.call('list_tasks', offset=offset + limit, limit=limit)}"
            if offset + limit < len(tasks)
            else "",
        ),
    )


async def get_task_details(desk: Desk, task_id: TaskId) -> str:
    """One published task, with its description."""
    task = await desk.database.task(task_id)
    steps = md.next_steps(f"Staff it: {md.call('find_capacities_for_task', task_id=task.id)}")
    return md.blocks(md.table(_HEADER, [_row(task)]), md.field("Description", task.description), steps)


async def validate_task_requirements(desk: Desk, task_id: TaskId) -> str:
    """Compare a task's stored skills and dates with those that its description names."""
    comparison, _ = await _compared(desk, await desk.database.task(task_id))
    return md.blocks(
        comparison,
        md.next_steps(f"Search by the stored skills: {md.call('find_capacities_for_task', task_id=task_id)}"),
    )


async def find_capacities_for_task(
    desk: Desk,
    task_id: TaskId,
    requirements_id: Annotated[
        UUID | None, Field(description="From this tool's first reply, once the user has confirmed it.")
    ] = None,
    available_from: AvailableFrom = None,
    available_to: AvailableTo = None,
) -> Reply | str:
    """Show how a task's stored skills compare with its description, and search capacities by the stored skills.
    Where confirmation is required, the first call only shows the requirements: confirm them and call again."""
    task = await desk.database.task(task_id)
    draft = desk.draft(requirements_id) if requirements_id else None
    if draft and draft.task_id != task.id:
        raise Invalid("requirements-of-another-task")
    if not task.skills:
        raise Invalid("task-without-skills")
    comparison, described = await _compared(desk, task)
    if not draft:
        # Stored data is taken as it is, even where it would not pass as a user's input.
        stored = Requirements.model_construct(
            role=described.role, competences=list(task.skills), start_date=task.start, end_date=task.end
        )
        draft = desk.new_draft(stored, task.id)
        draft.mark_shown()
        if desk.rules.require_confirmation:
            return md.blocks(comparison, describe(desk, draft))
    return results(await desk.new_search(draft, available_from, available_to), preface=comparison)
