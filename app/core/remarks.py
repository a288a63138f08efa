"""What a reader should know about a table or a result."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from app.core.messages import Message, Param, say


class Weight(StrEnum):
    WARNING = "warning"
    """The numbers may mislead."""
    NOTE = "note"
    """It bears on what the numbers mean."""
    DETAIL = "detail"
    """It tells how the file was read, and affects no number."""


@dataclass(frozen=True)
class Fix:
    """What to ask in place of what was asked: another query, or the same of another table or file."""

    sql: str = ""
    table: str = ""
    resource_id: str = ""


@dataclass(frozen=True)
class Remark:
    message: Message
    weight: Weight
    columns: tuple[str, ...] = ()
    """Those that it concerns; none for the table as a whole. Its wording has them as $columns."""
    table: str = ""
    """In a query, the alias of the table that it is about."""
    fix: Fix | None = None
    lacks: tuple[str, ...] = ()
    """Names for the data that could not be had just now."""

    @property
    def code(self) -> str:
        return self.message.code

    @property
    def affects_numbers(self) -> bool:
        return self.weight is not Weight.DETAIL

    def lacking(self, *names: str) -> "Remark":
        return replace(self, lacks=names)

    def renamed(self, names: Mapping[str, str]) -> "Remark":
        return replace(self, columns=tuple(names.get(name, name) for name in self.columns))


def warning(code: str, /, *columns: str, **params: Param) -> Remark:
    return Remark(say(code, **params), Weight.WARNING, columns)


def note(code: str, /, *columns: str, **params: Param) -> Remark:
    return Remark(say(code, **params), Weight.NOTE, columns)


def detail(code: str, /, *columns: str, **params: Param) -> Remark:
    return Remark(say(code, **params), Weight.DETAIL, columns)


def concerning(remarks: Iterable[Remark], columns: Collection[str]) -> list[Remark]:
    """The remarks on the table as a whole, and those on these columns, narrowed to them."""
    return [
        replace(remark, columns=among)
        for remark in remarks
        if (among := tuple(name for name in remark.columns if name in columns)) or not remark.columns
    ]


def merged(remarks: Iterable[Remark]) -> list[Remark]:
    """One remark for all the columns of which the same is said. Their parameter `cells` adds up."""
    groups: dict[object, list[Remark]] = {}
    for remark in dict.fromkeys(remarks):
        params = tuple(param for param in remark.message.params if param[0] != "cells" or not remark.columns)
        groups.setdefault((remark.code, params, remark.weight, remark.table, remark.fix), []).append(remark)
    return [_as_one(group) for group in groups.values()]


def _as_one(group: list[Remark]) -> Remark:
    first = group[0]
    params = dict(first.message.params)
    if "cells" in params:
        params["cells"] = sum(count for remark in group if isinstance(count := remark.message["cells"], int))
    columns = tuple(dict.fromkeys(name for remark in group for name in remark.columns))
    return replace(first, message=Message(first.code, tuple(params.items())), columns=columns)
