"""Makes one column of each line, with what is true of it in all its tables, and says where they differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from app.core.columns import AddsUp, Column, Role, ValueType
from app.core.messages import say
from app.core.remarks import Remark, warning
from app.core.spelling import squash
from app.core.table import IS_TOTAL, ROW_LEVEL
from app.readers.meaning.roles import value_type
from app.readers.meaning.units import plain_unit
from app.tables.stack.cells import of_one_type
from app.tables.stack.lineup import Line, has_its_year
from app.tables.stack.pieces import Slab, named

# A table without totals or levels lacks these, and nothing is missing.
_ON_ROWS = (IS_TOTAL, ROW_LEVEL, "row_parent")
_ADDITIVE = (AddsUp.STOCK, AddsUp.FLOW, AddsUp.TO_TOTALS)
_MOST_CATEGORIES = 12


@dataclass(frozen=True)
class Joined:
    column: Column
    cells: Mapping[int, pl.Series]
    """By the number of the slab."""
    remarks: list[Remark]

    def of(self, slab: Slab) -> pl.Series:
        cells = self.cells.get(slab.number)
        if cells is None:
            cells = next(iter(self.cells.values())).clear(slab.frame.height)
        is_mark = self.column.name == IS_TOTAL and self.column.type is ValueType.BOOLEAN
        return (cells.fill_null(False) if is_mark else cells).alias(self.column.name)


def by_unit(line: Line) -> list[Line]:
    """One line for each unit. A table that states none is taken to count in the newest one that has no scale."""
    units = [plain_unit(column.unit) for _, column in line.members]
    plain = next((unit for unit in units if unit[1] and not unit[0]), ("", ""))
    lines: dict[tuple[str, str], Line] = {}
    for (slab, column), unit in zip(line.members, units, strict=True):
        if not column.type.is_numeric or not slab.frame[column.name].count():
            unit = next((own for own, (_, c) in zip(units, line.members, strict=True) if c.type.is_numeric), unit)
        lines.setdefault(unit if any(unit) else plain, Line()).members.append((slab, column))
    return list(lines.values()) if len(lines) > 1 else [line]


def _is_rate(column: Column) -> bool:
    """Whole numbers that miss their totals may only be a count with a slip in it."""
    return column.adds_up is AddsUp.NEVER and (bool(column.statistic) or column.type is ValueType.NUMBER)


def _is_amount(column: Column) -> bool:
    return column.role is Role.MEASURE and column.adds_up is not AddsUp.NEVER and not column.statistic


def _adding_up(base: Column, columns: Sequence[Column]) -> Column:
    """What most tables show. One in which the totals do not add up does not make a rate of a count."""
    if not base.type.is_numeric:
        return base
    never = sum(column.adds_up is AddsUp.NEVER for column in columns)
    order = (AddsUp.NEVER,) if 2 * never > len(columns) else (*_ADDITIVE, AddsUp.UNKNOWN)
    model = next(column for kind in order for column in columns if column.adds_up is kind)
    return replace(base, adds_up=model.adds_up, statistic=model.statistic, evidence=model.evidence, ratio=model.ratio)


def _described(name: str, line: Line, kind: ValueType) -> Column:
    filled = [column for slab, column in line.members if slab.frame[column.name].count()] or [line.members[0][1]]
    base = next((column for column in filled if column.type is kind), filled[0])
    former = [column.name for slab, column in line.members if not has_its_year(slab, column)]
    former += [own for _, column in line.members for own in column.former_names]
    areas = {column.area for column in filled if column.area}
    column = replace(
        _adding_up(base, filled),
        name=name,
        type=kind,
        label=next((column.label for column in filled if column.label), ""),
        unit=next((column.unit for column in filled if column.unit), ""),
        description=next((column.description for column in filled if column.description), ""),
        area=next(iter(areas)) if len(areas) == 1 else None,
        former_names=tuple(dict.fromkeys(own for own in former if own.lower() != name.lower())),
    )
    if areas:
        column = replace(column, role=Role.KEY)
    if len({area.edition for area in areas} - {None}) > 1:
        return replace(column, description=say("about-keys-of-both-editions"))
    if has_its_year(*line.members[0]) and len({member.name for member in filled}) > 1:
        return replace(column, label="", description=say("about-column-of-each-year"))
    return column


def _disagreements(name: str, line: Line) -> Iterator[Remark]:
    rates = [slab.label for slab, column in line.members if _is_rate(column)]
    if rates and any(_is_amount(column) for _, column in line.members):
        yield warning("rate-in-some-parts", name, parts=named(rates))
    if len({column.area.kind for _, column in line.members if column.area}) > 1:
        yield warning("areas-of-other-kinds", name)


def _relabelled(column: Column, line: Line, cells: Mapping[int, pl.Series]) -> Iterator[Remark]:
    """A filter on "Mitte" finds nothing in the years that write "01"."""
    if column.type is not ValueType.TEXT or column.role not in (Role.KEY, Role.CATEGORY) or column.is_helper:
        return
    by_years: dict[tuple[int, ...], list[pl.Series]] = {}
    for slab, _ in line.members:
        if slab.place.years and cells[slab.number].count():
            by_years.setdefault(slab.place.years, []).append(cells[slab.number].drop_nulls())
    values = {}
    for years, many in by_years.items():
        distinct = (own := pl.concat(many)).unique()
        if 1 < len(distinct) <= _MOST_CATEGORIES and (column.area or len(own) >= 2 * len(distinct)):
            values[str(years[0])] = set(distinct)
    newest = next(iter(values.values()), set())
    if others := [year for year, own in values.items() if not own & newest]:
        yield warning("values-differ", column.name, parts=named(others), old=min(values[others[0]]), new=min(newest))
        return
    spellings = {squash(value): value for value in newest}
    respelled = {
        year: old
        for year, own in values.items()
        for old in sorted(own - newest)
        if squash(old) and spellings.get(squash(old), old) not in own
    }
    for old in list(respelled.values())[:1]:
        yield warning("values-differ", column.name, parts=named(respelled), old=old, new=spellings[squash(old)])


def join(name: str, line: Line, slabs: Sequence[Slab]) -> Joined:
    many, became_text = of_one_type([slab.frame[column.name] for slab, column in line.members])
    cells = {slab.number: own for (slab, _), own in zip(line.members, many, strict=True)}
    column = _described(name, line, value_type(many[0].dtype))
    remarks = list(_disagreements(name, line))
    if len({member.area for _, member in line.members} - {None}) < 2:
        remarks += _relabelled(column, line, cells)
    if became_text:
        texts = [slab.label for slab, own in line.members if own.type is ValueType.TEXT] or [line.members[0][0].label]
        remarks.append(warning("text-in-some-parts", name, parts=named(texts)))
    lacking = [slab.label for slab in slabs if slab.number not in cells and slab.frame.height]
    if lacking and name not in _ON_ROWS:
        remarks.append(warning("column-missing-in-parts", name, parts=named(lacking)))
    return Joined(column, cells, remarks)
