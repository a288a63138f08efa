"""Scores capacities against requirements, and filters the result."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal
from uuid import UUID

from rapidfuzz import fuzz

from app.companions.capacity.database import Capacity
from app.companions.capacity.model import Vector
from app.companions.capacity.requirements import Requirements
from app.companions.capacity.settings import Matching
from app.core.remarks import Remark
from app.core.spelling import fold

Category = Literal["Top", "Good", "Partial", "Low"]


@dataclass(frozen=True)
class Match:
    capacity: Capacity
    score: float
    category: Category


@dataclass
class Search:
    id: UUID
    task_id: str | None
    matches: list[Match]
    notes: list[Remark]
    filters: dict[UUID, list[Match]] = field(default_factory=dict)


def ranked(
    wanted: Requirements, capacities: Sequence[Capacity], vectors: Mapping[str, Vector], rules: Matching
) -> list[Match]:
    """Each wanted competence counts with the capacity's nearest one. What is not asked for does not count."""

    def nearness(asked: str, offered: Sequence[str]) -> float:
        return max([0.0, *(float(vectors[asked] @ vectors[own]) for own in offered if own)])

    def match(capacity: Capacity) -> Match:
        competences = sum(nearness(asked, capacity.competences) for asked in wanted.competences) / max(
            1, len(wanted.competences)
        )
        role = nearness(wanted.role, [capacity.role]) if wanted.role else 0
        both = wanted.role and wanted.competences
        score = round(
            rules.competence_weight * competences + rules.role_weight * role if both else competences + role, 3
        )
        floors: list[tuple[Category, float]] = [
            ("Top", rules.top),
            ("Good", rules.good),
            ("Partial", rules.partial),
            ("Low", 0),
        ]
        return Match(capacity, score, next(category for category, floor in floors if score >= floor))

    return sorted(map(match, capacities), key=lambda found: (-found.score, found.capacity.id))


def is_available(capacity: Capacity, start: date | None, end: date | None) -> bool:
    """Whether the capacity is free on any day of the range."""
    return (capacity.start or date.min) <= (end or date.max) and (capacity.end or date.max) >= (start or date.min)


def is_spelled_like(asked: str, offered: Sequence[str], similarity: float) -> bool:
    """Word by word, so that "Java" is in "Java EE" and not in "JavaScript"."""

    def words(text: str) -> list[str]:
        return re.findall(r"[\w+#]+", fold(text))

    def has(word: str, own: str) -> bool:
        return any(
            word == other or (len(word) > 3 and fuzz.ratio(word, other) >= 100 * similarity) for other in words(own)
        )

    return any(all(has(word, own) for word in words(asked)) for own in offered)
