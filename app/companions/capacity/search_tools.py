"""Tools that search, filter and page."""

import math
from typing import Annotated, get_args
from uuid import UUID, uuid4

from pydantic import Field

from app.companions.capacity.desk import AvailableFrom, AvailableTo, Desk, RequirementsId, check_range
from app.companions.capacity.matching import Category, Search, is_available, is_spelled_like
from app.companions.capacity.requirements import Term
from app.core.failures import Invalid, NotFound, TooLarge
from app.mcpkit import markdown as md
from app.mcpkit.toolbox import Reply

SearchId = Annotated[UUID, Field(description="The SEARCH_ID of a search's reply.")]

_PAGE = 20
_MOST_FILTERS = 100


def results(
    search: Search, filter_id: UUID | None = None, category: Category | None = None, page: int = 1, preface: str = ""
) -> Reply:
    matches = search.filters[filter_id] if filter_id else search.matches
    chosen = [match for match in matches if category in (None, match.category)]
    pages = max(1, math.ceil(len(chosen) / _PAGE))
    if page > pages:
        raise Invalid("no-such-page", page=page, last=pages)
    counts = {name: sum(match.category == name for match in matches) for name in get_args(Category)}
    address = {"search_id": search.id, "filter_id": filter_id, "category": category}
    meta = address | {"task_id": search.task_id, "total": len(chosen), "counts": counts, "page": page, "pages": pages}
    rows = [
        [
            m.capacity.id,
            m.score,
            m.category,
            m.capacity.role,
            ", ".join(m.capacity.competences),
            m.capacity.start,
            m.capacity.end,
        ]
        for m in chosen[(page - 1) * _PAGE :][:_PAGE]
    ]
    text = md.blocks(
        md.lines(
            f"Using SEARCH_ID={search.id}",
            f"SEARCH_ID={search.id}",
            f"FILTER_ID={filter_id}" if filter_id else "",
            f"META={md.inert_json(meta)}",
        ),
        preface,
        md.table(["Capacity", "Score", "Category", "Role", "Competences", "Free from", "Free until"], rows)
        if rows
        else "No capacity fits.",
        md.notes(search.notes),
        md.next_steps(
            f"Next page: {md.call('get_search_results', **address, page=page + 1)}" if page < pages else "",
            f"Only the best: {md.call('get_search_results', **address | {'category': 'Top'})}",
            "To narrow by role, competences or dates, call filter_search_results.",
        ),
    )
    return Reply(text, has_parsed_start=True)


async def find_matching_capacities(
    desk: Desk, requirements_id: RequirementsId, available_from: AvailableFrom = None, available_to: AvailableTo = None
) -> Reply:
    """Score the capacities that are free within the confirmed dates, or within available_from and available_to if
    either is given. Availability filters, and never scores."""
    return results(await desk.new_search(desk.draft(requirements_id), available_from, available_to))


async def filter_search_results(
    desk: Desk,
    search_id: SearchId,
    role: Annotated[Term | None, Field(description="Keep this role; spelling may be off.")] = None,
    competences: Annotated[
        list[Term] | None, Field(max_length=50, description="Keep capacities that have all of these.")
    ] = None,
    available_from: AvailableFrom = None,
    available_to: AvailableTo = None,
) -> Reply:
    """Narrow a search's whole result. Scores stay as they are, and the filter gets a FILTER_ID within the search."""
    search, similarity = desk.search(search_id), desk.rules.filter_similarity
    if not (role or competences or available_from or available_to):
        raise Invalid("filter-not-given")
    if len(search.filters) >= _MOST_FILTERS:
        raise TooLarge("too-many-filters", most=_MOST_FILTERS)
    check_range(available_from, available_to)
    filter_id = uuid4()
    search.filters[filter_id] = [
        match
        for match in search.matches
        if is_available(match.capacity, available_from, available_to)
        and (not role or is_spelled_like(role, [match.capacity.role], similarity))
        and all(is_spelled_like(asked, match.capacity.competences, similarity) for asked in competences or ())
    ]
    return results(search, filter_id)


async def get_search_results(
    desk: Desk,
    search_id: SearchId,
    filter_id: Annotated[UUID | None, Field(description="A FILTER_ID of this search.")] = None,
    category: Annotated[Category | None, Field(description="Only this class of match.")] = None,
    page: Annotated[int, Field(ge=1, description="Pages have 20 capacities.")] = 1,
) -> Reply:
    """A page of an earlier search, or of one of its filters."""
    search = desk.search(search_id)
    if filter_id and filter_id not in search.filters:
        raise NotFound("no-such-filter")
    return results(search, filter_id, category, page)
