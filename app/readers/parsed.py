"""What readers are given, and what they return."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import polars as pl

from app.core.failures import TooLarge
from app.core.messages import Text
from app.core.remarks import Remark, detail
from app.core.settings import MEGABYTE
from app.core.table import Sibling


@dataclass(frozen=True)
class ReadOptions:
    max_cells: int = 20_000_000
    max_columns: int = 2_000
    max_unpacked_mb: float = 500
    max_archive_members: int = 5_000
    years: tuple[int, ...] = ()
    """The years that the dataset is about, which settle what a two-digit year means."""

    def check_size(self, rows: int, columns: int) -> None:
        if columns > self.max_columns or rows * columns > self.max_cells:
            raise TooLarge(
                "table-too-large", rows=rows, width=columns, most_columns=self.max_columns, most_cells=self.max_cells
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.max_unpacked_mb * MEGABYTE:
            raise TooLarge("unpacks-too-large", megabytes=self.max_unpacked_mb)


@dataclass(frozen=True)
class Stated:
    """What the file itself shows of a column. `app.readers.meaning` infers the rest."""

    label: Text = ""
    unit: str = ""
    description: Text = ""
    codes: tuple[tuple[str, Text], ...] = ()
    former_names: tuple[str, ...] = ()
    sums_to_totals: bool | None = None
    """Whether its total rows are the sums of their parts; None where the arithmetic does not tell."""


@dataclass
class Observations:
    """What the steps of reading notice besides the cells."""

    remarks: list[Remark] = field(default_factory=list)
    stated: dict[str, Stated] = field(default_factory=dict)
    captions: list[str] = field(default_factory=list)
    """The lines above the table, of which the first is its title."""

    def add(self, *remarks: Remark) -> None:
        self.remarks += remarks

    def state(self, column: str, **facts: Any) -> None:
        self.stated[column] = replace(self.stated.get(column, Stated()), **facts)

    def add_former_name(self, column: str, former: str) -> None:
        known = self.stated.get(column, Stated()).former_names
        if former != column and former not in known:
            self.state(column, former_names=(*known, former))

    def rename(self, names: Mapping[str, str]) -> None:
        self.remarks = [remark.renamed(names) for remark in self.remarks]
        self.stated = {names.get(name, name): facts for name, facts in self.stated.items()}

    def absorb(self, other: "Observations") -> None:
        self.remarks = list(dict.fromkeys(self.remarks + other.remarks))
        self.stated = other.stated | self.stated
        self.captions = self.captions or other.captions


@dataclass
class Parsed:
    frame: pl.DataFrame
    seen: Observations
    format: str = ""
    name: str = ""
    siblings: list[Sibling] = field(default_factory=list)

    def as_format(self, format: str) -> "Parsed":
        return replace(self, format=format)


@dataclass(frozen=True)
class Part:
    """A sheet, member, layer or block of a file. `read` takes the name of a table within it, if any."""

    name: str
    size: Text
    weight: float
    read: Callable[[str | None], Parsed]
    title: str = ""
    weigh: Callable[[], float] | None = None
    """Where the true weight takes time to find, and `weight` is only the most that it can be."""

    @cached_property
    def true_weight(self) -> float:
        return self.weigh() if self.weigh else self.weight


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Column names with white space collapsed, that differ even to SQL, which ignores case."""
    seen = {name.lower() for name in taken}
    result = []
    for position, given in enumerate(names, 1):
        base = " ".join(given.replace("\0", "").split()) or f"column_{position}"
        # polars takes these for patterns, not names.
        if base == "*" or (base.startswith("^") and base.endswith("$")):
            base = f"({base})"
        name, copy = base, 1
        while name.lower() in seen:
            copy += 1
            name = f"{base}_{copy}"
        seen.add(name.lower())
        result.append(name)
    return result


def with_own_columns(frame: pl.DataFrame, own: pl.DataFrame, seen: Observations) -> pl.DataFrame:
    """Append columns whose names are part of the contract. The file's columns give way."""
    reserved = {name.lower() for name in own.columns}
    clashing = [name for name in frame.columns if name.lower() in reserved]
    moved = dict(zip(clashing, distinct_names((f"{name}_source" for name in clashing), frame.columns), strict=True))
    seen.rename(moved)
    seen.add(*(detail("own-column-renamed", new, old=old) for old, new in moved.items()))
    return pl.DataFrame([*frame.rename(moved), *own])
