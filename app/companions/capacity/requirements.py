"""What is looked for, and the steps by which a user confirms it."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field, StringConstraints, model_validator

from app.core.failures import Invalid

Term = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Requirements(BaseModel):
    role: Term | None = None
    competences: list[Term] = Field([], max_length=50)
    start_date: date | None = None
    end_date: date | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.start_date and self.end_date and self.end_date < self.start_date:
            raise ValueError("end_date is before start_date")
        return self


@dataclass
class Draft:
    id: UUID
    requirements: Requirements
    task_id: str | None = None
    state: Literal["pending", "shown", "confirmed"] = "pending"

    def change(self, requirements: Requirements) -> None:
        self.requirements, self.state = requirements, "pending"

    def mark_shown(self) -> None:
        if self.state == "pending":
            self.state = "shown"

    def answer(self, confirm: bool) -> None:
        if confirm and self.state == "pending":
            raise Invalid("requirements-not-shown", id=str(self.id))
        self.state = "confirmed" if confirm else "pending"
