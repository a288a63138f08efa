"""The tables that go into a stack, as its worker job gets them, and how remarks name them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import polars as pl

from app.cache.files import CachedFile
from app.core.columns import Column
from app.core.messages import Listing, Message, listed, say, sentences
from app.core.remarks import Remark
from app.core.table import TableInfo

YEAR = "year"
RESOURCE_NAME = "resource_name"
_LONGEST_RUN_SPELLED_OUT = 4
_NAMED = 6
_RUNS_NAMED = 20


@dataclass(frozen=True)
class Place:
    """Where in a stack a table belongs."""

    years: tuple[int, ...] = ()
    """Those that its name gives."""
    edition: str = ""
    """Tables of one edition complete each other. A year that two editions have is taken from the first."""
    is_one_of_a_series: bool = False
    resource_name: str | None = None
    table_name: str | None = None

    @property
    def label(self) -> str:
        span = "/".join(map(str, dict.fromkeys(self.years[:1] + self.years[-1:])))
        names = " ".join(filter(None, (self.resource_name, self.table_name)))
        return names if self.years and str(self.years[0]) in names else f"{span} {names}".strip()


@dataclass(frozen=True)
class Piece:
    place: Place
    file: CachedFile
    info: TableInfo


@dataclass
class Slab:
    """A piece while it is worked on."""

    number: int
    piece: Piece
    frame: pl.DataFrame
    columns: list[Column]
    years: pl.Series | None = None
    """Of each row, in a stack of years."""
    is_undivided: bool = False
    """An edition of several years, with no column to tell them apart."""

    @property
    def place(self) -> Place:
        return self.piece.place

    @property
    def label(self) -> str:
        return self.place.label or self.piece.info.name

    @property
    def years_held(self) -> list[int]:
        """A layer in which a filter found nothing still stands for its year."""
        if self.years is None:
            return []
        return self.years.drop_nulls().unique().to_list() if len(self.years) else list(self.place.years[:1])


def years_named(years: Iterable[int]) -> Listing:
    runs: list[str] = []
    for _, pairs in groupby(enumerate(sorted(set(years))), key=lambda pair: pair[1] - pair[0]):
        run = [str(year) for _, year in pairs]
        runs += [f"{run[0]}–{run[-1]}"] if len(run) > _LONGEST_RUN_SPELLED_OUT else run
    return listed(runs, _RUNS_NAMED, is_quoted=False)


def named(labels: Iterable[str]) -> Listing:
    labels = sorted(set(labels))
    are_years = all(label.isdecimal() and len(label) == 4 for label in labels)
    return years_named(map(int, labels)) if are_years else listed(labels, _NAMED)


def said_of(labels: Iterable[str], remark: Remark, further: Sequence[str] = ()) -> Remark:
    """The remark, naming the parts that it is about, and those of which something like it is true."""
    said = Message(remark.code, (("columns", listed(remark.columns, _NAMED)), *remark.message.params))
    likewise = sentences(say("likewise-in-parts", parts=named(further)) if further else None)
    return replace(remark, message=say("in-parts", parts=named(labels), said=said, likewise=likewise))
