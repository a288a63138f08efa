"""What readers are given, and what they return."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import polars as pl

from app.core.failures import TooLarge
from app.core.settings import MEGABYTE


@dataclass(frozen=True)
class ReadOptions:
    max_cells: int = 20_000_000
    max_columns: int = 2_000
    max_unpacked_mb: float = 500
    years: tuple[int, ...] = ()
    """The years that the dataset is about, which settle what a two-digit year means."""

    def check_size(self, rows: int, columns: int) -> None:
        if columns > self.max_columns or rows * columns > self.max_cells:
            raise TooLarge(
                f"The table has at least {rows:,} rows and {columns:,} columns. This server reads up to "
                f"{self.max_columns:,} columns and {self.max_cells:,} cells."
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.max_unpacked_mb * MEGABYTE:
            raise TooLarge(
                f"The file unpacks to more than {self.max_unpacked_mb:g} MB, the most that this server reads."
            )


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """The numbers may mislead, whichever columns are used."""
    cautions: dict[str, str] = field(default_factory=dict)
    """Warnings that concern one column, by its name."""

    def absorb(self, other: "Remarks") -> None:
        self.notes = list(dict.fromkeys(self.notes + other.notes))
        self.warnings = list(dict.fromkeys(self.warnings + other.warnings))
        self.cautions |= other.cautions


@dataclass
class Parsed:
    frame: pl.DataFrame
    remarks: Remarks
    format: str = ""
    name: str = ""
    tables: list[tuple[str, str]] = field(default_factory=list)
    """Name and size of every table in the file, if it has several."""

    def as_format(self, format: str) -> "Parsed":
        return replace(self, format=format)


@dataclass(frozen=True)
class Part:
    """A sheet, member, layer or block of a file. `read` takes the name of a table within it, if any."""

    name: str
    size: str
    weight: float
    read: Callable[[str | None], Parsed]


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


def with_own_columns(frame: pl.DataFrame, own: pl.DataFrame, remarks: Remarks) -> pl.DataFrame:
    """Append columns whose names are part of the contract. The file's columns give way."""
    reserved = {name.lower() for name in own.columns}
    clashing = [name for name in frame.columns if name.lower() in reserved]
    moved = dict(zip(clashing, distinct_names((f"{name}_source" for name in clashing), frame.columns), strict=True))
    for old, new in moved.items():
        remarks.notes.append(f'The file\'s own column "{old}" is named "{new}" here.')
        if old in remarks.cautions:
            remarks.cautions[new] = remarks.cautions.pop(old)
    return pl.DataFrame([*frame.rename(moved), *own])
