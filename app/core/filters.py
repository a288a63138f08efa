"""Conditions on columns, and finding the column that a name means."""

from collections.abc import Mapping, Sequence

from app.core.failures import Invalid
from app.core.messages import Message, listed, say
from app.core.spelling import nearest

Value = str | int | float | bool | None
Where = Mapping[str, Sequence[Value]]


class Like(str):
    """A pattern for a service, in any letter case: * stands for any text, and ? for one character."""

    def __repr__(self) -> str:
        return f"Like({super().__repr__()})"


def literal(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def did_you_mean(names: Sequence[str]) -> Message | None:
    return say("did-you-mean", names=listed(names)) if names else None


def unknown_column(name: str, names: Sequence[str]) -> Invalid:
    return Invalid("unknown-column", name=name).adding(
        did_you_mean(nearest(name, names)), say("the-columns-are", names=listed(names, 30))
    )


def column_named(name: str, names: Sequence[str]) -> str:
    wanted = " ".join(name.split()).lower()
    if found := next((known for known in names if known.lower() == wanted), None):
        return found
    raise unknown_column(name, names)
