"""Conditions on columns, and finding the column that a name means."""

from collections.abc import Mapping, Sequence

from app.core.failures import Invalid
from app.core.spelling import listing, nearest

Value = str | int | float | bool | None
Where = Mapping[str, Sequence[Value]]


def literal(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def unknown_column(name: str, names: Sequence[str]) -> Invalid:
    close = nearest(name, names)
    return Invalid(
        f'There is no column "{name}". '
        + (f"Did you mean {listing(close)}? " if close else "")
        + f"The columns are {listing(names, 30)}."
    )


def column_named(name: str, names: Sequence[str]) -> str:
    wanted = " ".join(name.split()).lower()
    if found := next((known for known in names if known.lower() == wanted), None):
        return found
    raise unknown_column(name, names)
