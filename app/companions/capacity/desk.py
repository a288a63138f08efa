"""What the tools work with. Drafts and searches are found only by their unguessable ids, never by caller or recency."""

from datetime import date
from typing import Annotated
from uuid import UUID, uuid4

from cachetools import TTLCache
from pydantic import Field

from app.companions.capacity.database import Database
from app.companions.capacity.matching import Search, is_available, ranked
from app.companions.capacity.model import Model
from app.companions.capacity.requirements import Draft, Requirements
from app.companions.capacity.settings import CapacitySettings
from app.core.failures import Invalid, NotFound
from app.core.messages import duration
from app.core.remarks import note

RequirementsId = Annotated[UUID, Field(description="From the reply that made the requirements.")]
AvailableFrom = Annotated[date | None, Field(description="Keep capacities that are free on or after this day.")]
AvailableTo = Annotated[date | None, Field(description="Keep capacities that are free on or before this day.")]

_MOST_KEPT = 1_000


class Desk:
    def __init__(self, settings: CapacitySettings) -> None:
        self.rules = settings.matching
        self.database = Database(settings)
        self.model = Model(settings)
        self._drafts: TTLCache[UUID, Draft] = TTLCache(_MOST_KEPT, settings.search_seconds)
        self._searches: TTLCache[UUID, Search] = TTLCache(_MOST_KEPT, settings.search_seconds)
        self._lifetime = duration(settings.search_seconds)

    def new_draft(self, requirements: Requirements, task_id: str | None = None) -> Draft:
        draft = Draft(uuid4(), requirements, task_id)
        self._drafts[draft.id] = draft
        return draft

    def draft(self, requirements_id: UUID) -> Draft:
        if not (draft := self._drafts.get(requirements_id)):
            raise NotFound("requirements-unknown", lifetime=self._lifetime)
        self._drafts[draft.id] = draft
        return draft

    def search(self, search_id: UUID) -> Search:
        if not (search := self._searches.get(search_id)):
            raise NotFound("search-unknown", lifetime=self._lifetime)
        return search

    async def new_search(self, draft: Draft, start: date | None, end: date | None) -> Search:
        wanted = draft.requirements
        if self.rules.require_confirmation and draft.state != "confirmed":
            raise Invalid("requirements-not-confirmed")
        if not wanted.role and not wanted.competences:
            raise Invalid("requirements-empty")
        check_range(start, end)
        whose = "given" if start or end else "confirmed"
        if whose == "confirmed":
            start, end = wanted.start_date, wanted.end_date
        everyone = await self.database.capacities()
        capacities = [capacity for capacity in everyone if is_available(capacity, start, end)]
        texts = [
            wanted.role,
            *wanted.competences,
            *(text for own in capacities for text in (own.role, *own.competences)),
        ]
        vectors = await self.model.embed(filter(None, texts))
        notes = []
        if not (wanted.role and wanted.competences):
            notes.append(note("score-by-one-part", part="role" if wanted.role else "competences"))
        if start or end:
            first, last = (str(day or "any day") for day in (start, end))
            notes.append(
                note(
                    "filtered-by-dates", whose=whose, count=len(capacities), total=len(everyone), first=first, last=last
                )
            )
        search = Search(uuid4(), draft.task_id, ranked(wanted, capacities, vectors, self.rules), notes)
        self._searches[search.id] = search
        return search


def check_range(start: date | None, end: date | None) -> None:
    if start and end and end < start:
        raise Invalid("dates-out-of-order")
