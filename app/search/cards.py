"""What is kept of a table that was read, for search to look into."""

from dataclasses import dataclass
from typing import Literal

from app.core.columns import AreaKind
from app.core.table import Period

TableKind = Literal["sheet", "layer", "file", "table"]


@dataclass(frozen=True)
class ColumnCard:
    name: str
    descriptions: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    """Of a category or of row labels, the commonest first."""
    distinct: int = 0
    """How many values it has, kept or not."""


@dataclass(frozen=True)
class Card:
    dataset_id: str
    resource_id: str
    table: str
    """Empty where the file has only one."""
    kind: TableKind = "table"
    title: str = ""
    is_main: bool = False
    """Whether it is the one that its resource gives by default."""
    rows: int | None = None
    """None if only its name and title are known."""
    period: Period | None = None
    area: AreaKind | None = None
    """The smallest kind of area that it has keys of."""
    all_years: tuple[int, int] | None = None
    """The first and the last, if its file has a table like it for each of several years."""
    columns: tuple[ColumnCard, ...] = ()
