"""The rows that a reader has narrowed a table to. One SQL condition serves the table, its files and its questions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from math import isfinite
from typing import Annotated

import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from app.cache.files import CachedFile
from app.core.columns import Column, Role, ValueType
from app.core.failures import Invalid
from app.core.table import TableInfo
from app.geo.nearness import within
from app.sql import engine
from app.sql.engine import quoted
from app.tables.names import names_in
from app.tables.views import View, select

_Cell = Annotated[str, Field(max_length=2_000)]
_MOST_WORDS = 6
ROW = "#row"


class Condition(BaseModel):
    """Values are as `plain` writes them; None is an empty cell."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    values: Annotated[list[_Cell | None], Field(max_length=100)] = []
    least: _Cell = ""
    most: _Cell = ""


class Near(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    lon: Annotated[float, Field(ge=11, le=15)]
    lat: Annotated[float, Field(ge=51, le=54)]
    metres: Annotated[float, Field(gt=0, le=50_000)]
    name: Annotated[str, Field(max_length=200)] = ""


class Selection(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    find: Annotated[str, Field(max_length=200)] = ""
    where: Annotated[dict[str, Condition], Field(max_length=20)] = {}
    near: Near | None = None
    order: str = ""
    descending: bool = False

    def within(self, info: TableInfo) -> "Selection":
        """What of it applies to this table, which may be another sheet than it was made for."""
        return self.model_copy(
            update={
                "where": {name: own for name, own in self.where.items() if name in info.names and own != Condition()},
                "near": self.near if info.has_geometry else None,
                "order": self.order if self.order in info.names else "",
            }
        )


@dataclass(frozen=True)
class Browsed:
    """A table as a worker gets it for browsing."""

    view: View
    info: TableInfo
    selection: Selection
    areas: Mapping[str, CachedFile]
    """The tables that name its keys."""
    codes: Mapping[str, Mapping[str, str]]
    """By column, what its codes stand for, in the reader's language."""

    def names(self, cells: pl.Series) -> dict[str, str]:
        column = self.info.column(cells.name)
        return {**names_in(cells, column, self.areas), **self.codes.get(cells.name, {})} if column else {}


def text_literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "") + "'"


def _literal(value: str, column: Column) -> str:
    try:
        if column.type.is_numeric:
            if not isfinite(float(value)):
                raise ValueError
            return str(int(value)) if value.lstrip("-").isdigit() else repr(float(value))
        if column.type in (ValueType.DATE, ValueType.TIMESTAMP):
            return f"DATE '{date.fromisoformat(value[:10])}'"
        if column.type is ValueType.TIME:
            return f"TIME '{time.fromisoformat(value)}'"
        return {"true": "true", "false": "false"}[value] if column.type is ValueType.BOOLEAN else text_literal(value)
    except (ValueError, KeyError):
        raise Invalid("filter-does-not-fit", name=column.name, value=value) from None


def _among(name: str, literals: Sequence[str]) -> str:
    return f"{name} = {literals[0]}" if len(literals) == 1 else f"{name} IN ({', '.join(literals)})"


def _either(options: Sequence[str]) -> str:
    return options[0] if len(options) == 1 else f"({' OR '.join(options)})"


def condition_sql(column: Column, condition: Condition) -> Iterator[str]:
    """Moments are chosen by their day."""
    name = quoted(column.name) + ("::DATE" if column.type is ValueType.TIMESTAMP else "")
    given = [_literal(value, column) for value in condition.values if value is not None]
    options = [_among(name, given)] if given else []
    options += [f"{name} IS NULL"] if None in condition.values else []
    if options:
        yield _either(options)
    if condition.least:
        yield f"{name} >= {_literal(condition.least, column)}"
    if condition.most:
        yield f"{name} <= {_literal(condition.most, column)}"


def _found(table: Browsed, frame: pl.DataFrame) -> Iterator[str]:
    """Each word must be in a cell, or in the name that is shown for one."""
    searched = [c for c in table.info.columns if c.role not in (Role.MEASURE, Role.COORDINATE)]
    searched = [column for column in searched if column.area or not column.is_helper]
    cells = ", ".join(quoted(column.name) for column in searched if not column.is_helper) or "''"
    names = {column.name: table.names(frame[column.name]) for column in searched}
    for word in table.selection.find.lower().split()[:_MOST_WORDS]:
        options = [f"contains(lower(concat_ws(' ', {cells})), {text_literal(word)})"]
        for column in searched:
            if keys := sorted(key for key, name in names[column.name].items() if word in name.lower()):
                options.append(_among(quoted(column.name), [_literal(key, column) for key in keys]))
        yield _either(options)


def conditions(table: Browsed, frame: pl.DataFrame) -> list[str]:
    """All but nearness, for which see `near_sql`."""
    columns = {column.name: column for column in table.info.columns}
    chosen = [sql for name, own in table.selection.where.items() for sql in condition_sql(columns[name], own)]
    return [*chosen, *(_found(table, frame) if table.selection.find.strip() else ())]


def near_sql(near: Near) -> str:
    return f"ST_DWithin(geom, ST_Point({near.lon!r}, {near.lat!r}), {near.metres:g})"


def passing(frame: pl.DataFrame, sql: Sequence[str]) -> pl.DataFrame:
    if not sql:
        return frame
    with engine.session({"t": frame}) as session:
        mask = session.sql(f"SELECT coalesce({' AND '.join(sql)}, false) AS passes FROM t")
        return frame.filter(pl.DataFrame(mask)["passes"])


def whole(table: Browsed) -> pl.DataFrame:
    return select(table.view)[0]


def selected(table: Browsed) -> pl.DataFrame:
    """With each row's number in the whole table as ROW, and its distance if the selection has a place."""
    frame = whole(table)
    frame = passing(frame.with_row_index(ROW), conditions(table, frame))
    near = table.selection.near
    return within(frame, near.lon, near.lat, near.metres) if near else frame
