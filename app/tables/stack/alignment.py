"""Gives the tables of a stack the same columns, and says what that took."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from app.berlin.population import parts_of_lor_keys
from app.core.columns import Column, Edition
from app.core.messages import Listing, Message, listed, say
from app.core.remarks import Remark, note, warning
from app.readers.parsed import ReadOptions, distinct_names
from app.tables.stack.columns import by_unit, join
from app.tables.stack.lineup import Line, line_up
from app.tables.stack.pieces import YEAR, Slab, named

_RENAMES_NAMED = 20


def _repeats_the_year(line: Line) -> bool:
    return line.name.lower() == YEAR and all(
        slab.years is not None and slab.frame[column.name].cast(pl.String).equals(slab.years.cast(pl.String))
        for slab, column in line.members
    )


def _named_lines(slabs: Sequence[Slab], own: Sequence[str]) -> tuple[dict[str, Line], list[Remark]]:
    """Values are never rescaled, so a column that changed its unit becomes one for each."""
    groups = [by_unit(line) for line in line_up(slabs) if not _repeats_the_year(line)]
    wished = []
    for first, *others in groups:
        wished.append(f"{first.name}_source" if first.name.lower() in own else first.name)
        wished += [f"{line.name} ({line.members[0][1].unit or '?'})" for line in others]
    lines = dict(zip(distinct_names(wished, own), (line for group in groups for line in group), strict=True))
    name_of = {id(line): name for name, line in lines.items()}
    remarks = []
    for group in groups:
        names = [name_of[id(line)] for line in group]
        if group[0].name.lower() in own:
            remarks.append(note("own-column-renamed", names[0], old=group[0].name))
        if len(group) > 1:
            units = (
                say("unit-in-parts", name=name, unit=line.members[0][1].unit or "?", parts=_parts_of(line))
                for name, line in zip(names, group, strict=True)
            )
            remarks.append(warning("units-differ", *names, units=listed(units, joint="; ")))
        if (rival := group[0].in_place_of) and id(rival) in name_of:
            new = name_of[id(rival)]
            remarks.append(note("not-lined-up", names[0], new, old=names[0], new=new, parts=_parts_of(group[0])))
    return lines, remarks


def _parts_of(line: Line) -> Listing:
    return named(slab.label for slab, _ in line.members)


def _across_the_reform(lines: Mapping[str, Line]) -> Iterator[Remark]:
    """Keys of either edition count, even where they did not line up."""
    keys = {
        name: [(slab, column.area.edition) for slab, column in line.members if column.area and column.area.edition]
        for name, line in lines.items()
        if not line.members[0][1].is_helper
    }
    editions: dict[int, set[Edition]] = {}
    for slab, edition in (member for members in keys.values() for member in members):
        editions.setdefault(slab.number, set()).add(edition)
    is_mixed = any(len({edition for _, edition in members}) > 1 for members in keys.values())
    if is_mixed or (editions and not set.intersection(*editions.values())):
        fine = [name for name, members in keys.items() if members]
        old = [slab.label for members in keys.values() for slab, edition in members if edition is Edition.LOR_2019]
        yield warning("keys-across-reform", *dict.fromkeys([*fine, *parts_of_lor_keys(list(lines))]), parts=named(old))


def _renames(lines: Mapping[str, Line]) -> Iterator[Remark]:
    """One remark for the columns that were renamed together."""
    together: dict[Listing, dict[str, Message]] = {}
    for name, line in lines.items():
        if older := [(slab, column) for slab, column in line.members if column.name.lower() != line.name.lower()]:
            pair = say("old-and-new-name", old=listed(dict.fromkeys(column.name for _, column in older), 3), new=name)
            together.setdefault(named(slab.label for slab, _ in older), {})[name] = pair
    for parts, pairs in together.items():
        yield note("columns-renamed", *pairs, parts=parts, pairs=listed(pairs.values(), _RENAMES_NAMED, "; "))


def _with_ratio_renamed(column: Column, line: Line, renamed: Mapping[int, Mapping[str, str]]) -> Column:
    if not (ratio := column.ratio):
        return column
    names = next(renamed[slab.number] for slab, member in line.members if member.ratio == ratio)
    numerator, denominator = (names.get(name, name) for name in (ratio.numerator, ratio.denominator))
    return replace(column, ratio=replace(ratio, numerator=numerator, denominator=denominator))


def aligned(
    slabs: Sequence[Slab], own: Sequence[str], options: ReadOptions
) -> tuple[list[Slab], dict[int, dict[str, str]], list[Remark]]:
    """The slabs with the same columns each, and the names that each one's columns have now.

    The slabs come newest first. `own` are the names that the stack needs for itself.
    """
    lines, remarks = _named_lines(slabs, own)
    options.check_size(sum(slab.frame.height for slab in slabs), len(lines))
    renamed: dict[int, dict[str, str]] = {slab.number: {} for slab in slabs}
    for name, line in lines.items():
        for slab, column in (member for member in line.members if member[1].name != name):
            renamed[slab.number][column.name] = name
    joined = [join(name, line, slabs) for name, line in lines.items()]
    columns = [_with_ratio_renamed(one.column, lines[one.column.name], renamed) for one in joined]
    remarks = [*_across_the_reform(lines), *remarks, *_renames(lines)]
    remarks += [remark for one in joined for remark in one.remarks]
    alike = [replace(slab, frame=pl.DataFrame([one.of(slab) for one in joined]), columns=columns) for slab in slabs]
    return alike, renamed, remarks
