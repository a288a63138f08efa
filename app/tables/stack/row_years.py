"""Gives each row of a stack its year, and takes each year from one edition."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from app.core.columns import ValueType
from app.core.failures import Invalid
from app.core.messages import listed, say
from app.core.remarks import Remark, note, warning
from app.core.spelling import squash
from app.tables.stack.pieces import YEAR, Slab, said_of, years_named
from app.tables.views import total_marks

# The likeliest first. A "Baujahr" or "Geburtsdatum" describes a row, and does not say when it was counted.
DATING_NAMES = (
    *("year", "jahr", "berichtsjahr", "haushaltsjahr", "kalenderjahr", "schuljahr", "ujahr"),
    *("zeit", "stichtag", "datum", "date", "monat"),
)
_DATED_SHARE = 0.9
# A year's readings may end at midnight on the first day of the next.
_STRAY_SHARE = 0.05


def _own_years(frame: pl.DataFrame) -> pl.Series | None:
    """By the column that dates the rows, and under its name."""
    by_name = {squash(name): name for name in reversed(frame.columns)}
    totals = total_marks(frame)
    for name in (by_name[known] for known in DATING_NAMES if known in by_name):
        years = frame[name].cast(pl.String).str.extract(r"^((?:1[89]|20)\d\d)(?:$|\D|\d\d$)").cast(pl.Int64)
        counted = years if totals is None else years.filter(~totals)
        if counted.count() >= max(1, _DATED_SHARE * len(counted)):
            return years
    return None


def _dates_belie_its_name(slab: Slab) -> bool:
    """A running list is named for the year in which it was saved, and holds earlier ones."""
    days = (slab.frame[column.name] for column in slab.columns if column.type in (ValueType.DATE, ValueType.TIMESTAMP))
    strays = [(~own.dt.year().is_in(slab.place.years)).sum() / own.count() for own in days if own.count()]
    return not slab.place.is_one_of_a_series and min(strays, default=0) > _STRAY_SHARE


def _date(slab: Slab, remarks: dict[Remark, list[str]]) -> None:
    def remark(said: Remark) -> None:
        remarks.setdefault(said, []).append(slab.label)

    place, own = slab.place, _own_years(slab.frame)
    # An edition's one year holds. A table on its own may have more years than its name gives.
    is_named = len(place.years) == 1 and (place.is_one_of_a_series or own is None or own.drop_nulls().n_unique() == 1)
    if own is not None and not is_named:
        slab.years = own
        remark(note("year-from-column", name=own.name))
        if own.has_nulls():
            remark(warning("rows-without-year", name=own.name))
    elif place.years and not (own is None and _dates_belie_its_name(slab)):
        slab.years = pl.repeat(place.years[0], slab.frame.height, dtype=pl.Int64, eager=True)
        if len(place.years) > 1:
            slab.is_undivided = True
            remark(warning("edition-of-several-years"))
        elif own is not None and (own != place.years[0]).sum() > _STRAY_SHARE * len(own):
            remark(warning("own-years-differ", name=f"{YEAR}_source" if own.name.lower() == YEAR else own.name))
    else:
        remark(warning("no-year-known"))


def date_rows(slabs: Sequence[Slab]) -> list[Remark]:
    """Sets `years` of each slab that has any."""
    found: dict[Remark, list[str]] = {}
    for slab in slabs:
        _date(slab, found)
    if all(slab.years is None for slab in slabs):
        times = [column.name for column in slabs[0].columns if column.time_unit]
        raise Invalid("not-a-series").adding(say("filter-by-time", names=listed(times)) if times else None)
    return [said_of(labels, remark) if len(slabs) > 1 else remark for remark, labels in found.items()]


def each_year_once(slabs: Sequence[Slab], span: Sequence[int]) -> tuple[list[Slab], list[Remark]]:
    """The slabs that have rows in the span, cut to those."""
    edition_of: dict[int, str] = {}
    kept, repeated = [], set()
    held = {year for slab in slabs for year in slab.years_held}
    for slab in slabs:
        if slab.years is None:
            continue
        if slab.is_undivided and span[0] in slab.place.years and span[0] not in held:
            slab.years = pl.repeat(span[0], slab.frame.height, dtype=pl.Int64, eager=True)
        asked = {year for year in slab.years_held if span[0] <= year <= span[1]}
        own = {year for year in asked if edition_of.setdefault(year, slab.place.edition) == slab.place.edition}
        repeated |= asked - own
        if own:
            is_kept = slab.years.is_in(own).fill_null(False)
            kept.append(replace(slab, frame=slab.frame.filter(is_kept), years=slab.years.filter(is_kept)))
    return kept, [note("year-from-newest-edition", years=years_named(repeated))] if repeated else []
