"""The names behind area keys."""

from collections.abc import Iterable, Mapping

import polars as pl

from app.berlin.area_tables import AREA_TABLES, TABLE_OF_AREA
from app.berlin.districts import DISTRICTS, district_id
from app.cache.files import CachedFile
from app.core.columns import Area, AreaKind, Column
from app.tables.frames import frame_of

_DISTRICT_NAMES = {district.id: district.name for district in DISTRICTS}


def naming_tables(columns: Iterable[Column]) -> list[str]:
    """The area tables that have names for these columns' keys. Those of the districts are known without one."""
    tables = (TABLE_OF_AREA.get(column.area) for column in columns if column.area)
    return list(dict.fromkeys(name for name in tables if name and name != "bezirke" and AREA_TABLES[name].names))


def area_names(column: Column, areas: Mapping[str, CachedFile]) -> dict[str, str]:
    """By key; none if the table is not among `areas`."""
    for table in set(naming_tables([column])) & set(areas):
        kind = AREA_TABLES[table]
        return dict(frame_of(areas[table]).select(kind.key, next(iter(kind.names))).drop_nulls().iter_rows())
    return {}


def names_in(cells: pl.Series, column: Column, areas: Mapping[str, CachedFile]) -> dict[str, str]:
    """For each key among the cells, as text, the name of its area."""
    if not column.area:
        return {}
    keys = cells.drop_nulls().unique().cast(pl.String).to_list()
    if column.area == Area(AreaKind.BEZIRK):
        return {key: _DISTRICT_NAMES[own] for key in keys if key.isdigit() and (own := district_id(key))}
    known = area_names(column, areas)
    return {key: known[key] for key in keys if key in known}
