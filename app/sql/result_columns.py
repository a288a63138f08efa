"""What the columns of a query's result are."""

import re
from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from app.berlin.area_keys import area_of
from app.berlin.area_tables import AREA_TABLES
from app.core.columns import Column, Role
from app.core.table import TableInfo
from app.readers.meaning.describe import describe_columns
from app.readers.parsed import Observations

_AREA_OF_KEY = {table.key: table.area for table in reversed(AREA_TABLES.values())}


def _with_area(column: Column, cells: pl.Series) -> Column:
    """A query may have made numbers of keys."""
    area = column.area or (area_of(cells.cast(pl.String)) if cells.dtype.is_integer() else None)
    area = area or _AREA_OF_KEY.get(column.name.lower())
    return replace(column, area=area, role=Role.KEY) if area else column


def result_columns(frame: pl.DataFrame, sources: Iterable[TableInfo]) -> dict[str, Column]:
    """As inferred from the result, with the label and unit of a source column that it is named after."""
    known = {column.name.lower(): column for info in sources for column in info.columns}
    columns = {}
    for column in describe_columns(frame, Observations()):
        bare = re.sub(r'^(?:sum|avg|mean|median)\("?(.+?)"?\)$', r"\1", column.name.lower())
        if source := known.get(bare):
            column = replace(column, label=source.label, unit=source.unit)
        columns[column.name] = _with_area(column, frame[column.name])
    return columns
