"""The coded columns of the statistics office's population files."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from app.core.columns import AddsUp, Column, Role
from app.core.messages import Message, say
from app.core.remarks import Remark, note

_PEOPLE = {"E_E": say("residents"), "E_A": say("foreign-residents"), "MH_E": say("residents-with-migration-background")}
# The broad bands were E_U1, E_1U6, … until 2013.
_CODE = re.compile(r"(E_E|E_A|MH_E|E_(?=\d*U))(?:(M|W)|(\d\d)_(\d{2,3})|(\d*)U(\d+))?")
_KEYS = {
    "ZEIT": say("reference-month"),
    "PGR": say("part-of-prognoseraum"),
    "BZR": say("part-of-bezirksregion"),
    "PLR": say("part-of-planungsraum"),
    "STADTRAUM": say("inner-or-outer-city"),
}
_KEY_PARTS = ("PGR", "BZR", "PLR")
_CITY_PARTS = (("1", say("inner-city")), ("2", say("outer-city")))
_FEWEST_CODES = 3
_OLDEST = 120


def _who(name: str) -> Message | None:
    if not (code := _CODE.fullmatch(name.upper())):
        return None
    prefix, sex, start, end, broad_start, broad_end = code.groups()
    people = _PEOPLE.get(prefix, _PEOPLE["E_E"])
    if sex:
        return say("people-by-sex", people=people, sex=sex.lower())
    if start:
        return say("people-aged", people=people, start=int(start), end=int(end))
    if broad_end:
        return say("people-in-broad-band", people=people, start=int(broad_start or 0), end=int(broad_end))
    return people


def _ages(code: re.Match[str]) -> range:
    _, _, start, end, broad_start, broad_end = code.groups()
    return range(int(start or broad_start or 0), int(end or broad_end or _OLDEST))


def overlap(first: str, second: str) -> bool:
    """Whether two different columns count some of the same people."""
    one, other = _CODE.fullmatch(first.upper()), _CODE.fullmatch(second.upper())
    if not one or not other or first == second or {one[2], other[2]} == {"M", "W"}:
        return False
    return bool(set(_ages(one)) & set(_ages(other)))


def is_population_table(names: Iterable[str]) -> bool:
    return sum(_who(name) is not None for name in names) >= _FEWEST_CODES


def parts_of_lor_keys(names: Sequence[str]) -> list[str]:
    """The columns that hold two digits of a key each, and mean other areas since the reform just as the key does."""
    return [name for name in names if name.upper() in _KEY_PARTS]


def as_population_column(column: Column) -> Column:
    if (who := _who(column.name)) and column.type.is_numeric:
        evidence = (say("evidence-known-code"),)
        return replace(column, role=Role.MEASURE, label=who, description=who, adds_up=AddsUp.STOCK, evidence=evidence)
    if column.name.upper() == "STADTRAUM":
        column = replace(column, role=Role.CATEGORY, codes=_CITY_PARTS)
    return replace(column, description=_KEYS.get(column.name.upper(), column.description))


def population_remarks(names: Iterable[str]) -> list[Remark]:
    bands = {name: who.code for name in names if (who := _who(name))}
    broad = [name for name, kind in bands.items() if kind == "people-in-broad-band"]
    return [note("two-sets-of-age-bands", *broad)] if broad and "people-aged" in bands.values() else []
