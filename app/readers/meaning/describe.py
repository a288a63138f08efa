"""From typed cells and what was seen on the way, to what is known of a table."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import polars as pl

from app.berlin.area_keys import area_of
from app.berlin.column_codes import with_known_codes
from app.berlin.population import as_population_column, is_population_table, population_remarks
from app.core.columns import Column, Role, TimeUnit
from app.core.messages import say
from app.core.remarks import Remark, detail
from app.core.table import TABLE_NAME, Period, TableInfo
from app.readers.meaning.additivity import with_additivity
from app.readers.meaning.dividers import with_dividers
from app.readers.meaning.own_columns import PLACE_COLUMNS, ROW_COLUMNS
from app.readers.meaning.roles import role_of, time_unit_of, value_type
from app.readers.meaning.units import unit_in_captions, unit_in_header
from app.readers.parsed import Observations, Parsed, Stated

_DATING = (TimeUnit.DAY, TimeUnit.MOMENT, TimeUnit.YEAR_MONTH, TimeUnit.YEAR)


def _column(cells: pl.Series, stated: Stated, shared_unit: str) -> Column:
    area = area_of(cells)
    time_unit = None if area else time_unit_of(cells)
    role = Role.KEY if area else Role.TIME if time_unit else role_of(cells)
    column = Column(
        name=cells.name,
        type=value_type(cells.dtype),
        role=role,
        label=stated.label,
        area=area,
        time_unit=time_unit,
        description=stated.description,
        codes=stated.codes,
        former_names=stated.former_names,
    )
    if role is not Role.MEASURE:
        return column
    if unit := stated.unit or unit_in_header(cells.name):
        return replace(column, unit=unit)
    return replace(column, unit=shared_unit, evidence=(say("evidence-unit-in-caption"),)) if shared_unit else column


def _stacking(column: Column, names: pl.Series) -> Column:
    """Tables whose names differ by their years date their rows."""
    years = names.unique().str.extract(r"((?:19|20)\d\d)")
    return replace(column, is_stacking=True, time_unit=TimeUnit.YEAR if years.drop_nulls().n_unique() > 1 else None)


def describe_columns(frame: pl.DataFrame, seen: Observations, title: str = "") -> tuple[Column, ...]:
    made_here = [*ROW_COLUMNS, *(PLACE_COLUMNS if "geometry_coordinates" in frame else ())]
    own = {c.name: c for c in made_here if c.name in frame and value_type(frame.schema[c.name]) is c.type}
    shared_unit = unit_in_captions(seen.captions)
    found = [
        _column(cells, seen.stated.get(cells.name, Stated()), shared_unit) for cells in frame if cells.name not in own
    ]
    measures = with_additivity([column for column in found if column.role is Role.MEASURE], frame, seen.stated, title)
    by_name = with_known_codes({column.name: column for column in (*found, *measures)})
    if is_population_table(by_name):
        by_name = {name: as_population_column(column) for name, column in by_name.items()}
    by_name |= {name: _stacking(column, frame[name]) if name == TABLE_NAME else column for name, column in own.items()}
    return tuple(with_dividers([by_name[name] for name in frame.columns], frame))


def _written(value: object, unit: TimeUnit | None) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    digits = str(value).replace("-", "")
    return f"{digits[:4]}-{digits[4:6]}" if unit is TimeUnit.YEAR_MONTH else digits[:4]


def _period(frame: pl.DataFrame, columns: Sequence[Column]) -> Period | None:
    """By the first column that dates every row. One with gaps, such as a year of planting, only describes."""
    for column in columns:
        cells = frame[column.name]
        if (
            column.time_unit in _DATING
            and column.role is Role.TIME
            and 0 < 0.99 * frame.height <= cells.count()
            and cells.min() != 0
        ):
            return Period(_written(cells.min(), column.time_unit), _written(cells.max(), column.time_unit))
    return None


def _edition_remarks(columns: Sequence[Column]) -> list[Remark]:
    return [
        detail("holds-lor-keys", column.name, kind=column.area.kind.value, edition=column.area.edition.value)
        for column in columns
        if column.area and column.area.edition and not column.is_helper
    ]


def describe(parsed: Parsed) -> TableInfo:
    frame, seen = parsed.frame, parsed.seen
    columns = describe_columns(frame, seen, " ".join([parsed.name, *seen.captions]))
    remarks = [*seen.remarks, *population_remarks(frame.columns), *_edition_remarks(columns)]
    return TableInfo(
        name=parsed.name,
        format=parsed.format,
        rows=frame.height,
        columns=columns,
        remarks=tuple(dict.fromkeys(remarks)),
        title=seen.captions[0] if seen.captions else "",
        period=_period(frame, columns),
        siblings=tuple(parsed.siblings),
    )


def as_parsed(frame: pl.DataFrame, info: TableInfo) -> Parsed:
    """A table that was described before, to be stacked with others and described again."""
    stated = {c.name: Stated(c.label, c.unit, c.description, c.codes, c.former_names) for c in info.columns}
    seen = Observations(list(info.remarks), stated, [info.title] if info.title else [])
    return Parsed(frame, seen, info.format, info.name)
