"""Habits of the system in which Berlin keeps its budget."""

from collections.abc import Sequence

from app.core.spelling import squash

ALL_SUBACCOUNTS = "###"
"""In the column of sub-accounts, it marks the sum over those of a Titel."""
_FRAMING_FIELDS = 3


def is_subaccount_column(name: str) -> bool:
    return squash(name) == "unterkonto"


def is_export_frame(first: Sequence[str | None], last: Sequence[str | None]) -> bool:
    """An export starts with a record of zeros and ends with one of nines, both with dates in place of amounts."""
    pairs = ((set(start or ""), end or "") for start, end in zip(first, last, strict=True))
    return sum(start == {"0"} and set(end) == {"9"} and len(end) > 1 for start, end in pairs) >= _FRAMING_FIELDS
