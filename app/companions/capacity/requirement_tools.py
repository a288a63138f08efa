"""Tools that gather requirements and have them confirmed."""

from datetime import date
from typing import Annotated, Any

from pydantic import Field, ValidationError

from app.companions.capacity.desk import Desk, RequirementsId
from app.companions.capacity.requirements import Draft, Requirements, Term
from app.core.failures import Invalid
from app.mcpkit import markdown as md

Text = Annotated[str, Field(min_length=1, max_length=10_000, description="The need, in the user's own words.")]
MoreText = Annotated[
    str | None, Field(max_length=10_000, description="Free text to extract from; the other arguments win over it.")
]
Role = Annotated[Term | None, Field(description="The role, such as Data Engineer.")]
Competences = Annotated[list[Term] | None, Field(max_length=50, description="The whole list of competences.")]
Start = Annotated[date | None, Field(description="The first day, as YYYY-MM-DD.")]
End = Annotated[date | None, Field(description="The last day, as YYYY-MM-DD.")]


def describe(desk: Desk, draft: Draft) -> str:
    wanted, address = draft.requirements, {"requirements_id": draft.id}
    steps = {
        "pending": f"Show them to the user: {md.call('show_pending_requirements', **address)}",
        "shown": (
            "Ask the user whether this is right, and only on a yes call "
            f"{md.call('confirm_requirements', **address, confirm=True)}"
        ),
        "confirmed": f"Search: {md.call('find_matching_capacities', **address)}",
    }
    return md.blocks(
        md.lines(f"REQUIREMENTS_ID={draft.id}", f"**State**: {draft.state}"),
        md.table(
            ["Role", "Competences", "Start", "End"],
            [[wanted.role, ", ".join(wanted.competences), wanted.start_date, wanted.end_date]],
        ),
        md.next_steps(
            steps[draft.state if desk.rules.require_confirmation else "confirmed"],
            "To change something, call update_requirements.",
        ),
    )


async def _gathered(desk: Desk, text: str | None, current: Requirements | None, **fields: Any) -> Requirements:
    given = {name: value for name, value in fields.items() if value is not None}
    if not text and not given:
        raise Invalid("requirements-not-given")
    base = await desk.model.extract(text, current) if text else current or Requirements()
    try:
        return Requirements(**base.model_dump() | given)
    except ValidationError as error:
        raise Invalid("requirements-invalid", problem=error.errors()[0]["msg"]) from None


async def extract_requirements(desk: Desk, text: Text) -> str:
    """Turn a need described in free text into pending requirements: role, competences and dates."""
    return describe(desk, desk.new_draft(await _gathered(desk, text, None)))


async def collect_structured_requirement_data(
    desk: Desk,
    role: Role = None,
    competences: Competences = None,
    start_date: Start = None,
    end_date: End = None,
    text: MoreText = None,
) -> str:
    """Make pending requirements from fields that the user gave one by one."""
    wanted = await _gathered(
        desk, text, None, role=role, competences=competences, start_date=start_date, end_date=end_date
    )
    return describe(desk, desk.new_draft(wanted))


async def update_requirements(
    desk: Desk,
    requirements_id: RequirementsId,
    text: MoreText = None,
    role: Role = None,
    competences: Competences = None,
    start_date: Start = None,
    end_date: End = None,
) -> str:
    """Change requirements, by a text ("also Kafka, and from March") or by field. They must then be confirmed anew."""
    draft = desk.draft(requirements_id)
    draft.change(
        await _gathered(
            desk, text, draft.requirements, role=role, competences=competences, start_date=start_date, end_date=end_date
        )
    )
    return describe(desk, draft)


async def show_pending_requirements(desk: Desk, requirements_id: RequirementsId) -> str:
    """Get the requirements as a table to show to the user, which allows them to be confirmed."""
    draft = desk.draft(requirements_id)
    draft.mark_shown()
    return describe(desk, draft)


async def request_requirements_confirmation(desk: Desk, requirements_id: RequirementsId) -> str:
    """Mark requirements as shown when you have shown them already, and get the question to ask the user."""
    return md.blocks(
        "Ask the user: shall I search with these requirements? (Yes or No)",
        await show_pending_requirements(desk, requirements_id),
    )


async def confirm_requirements(
    desk: Desk, requirements_id: RequirementsId, confirm: Annotated[bool, Field(description="The user's own answer.")]
) -> str:
    """Record the user's Yes or No to requirements that were shown. A No returns them to pending."""
    draft = desk.draft(requirements_id)
    draft.answer(confirm)
    return describe(desk, draft)
