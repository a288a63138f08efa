"""What Berlin's coded column names and keys mean."""

import re

import polars as pl

from app.berlin.districts import district_id
from app.berlin.keys import is_named_as_key
from app.berlin.lor import LEVELS, LOR_2021, lor_edition
from app.core.spelling import squash
from app.geo.shapes import GEOMETRY_COLUMNS

_OWN_COLUMNS = {
    "is_total": "true for a row that adds up other rows",
    "table_name": "the stacked table that the row is from",
}
_POPULATIONS = {"E_E": "residents", "E_A": "foreign residents", "MH_E": "residents with a migration background"}
_POPULATION_CODE = re.compile(r"(E_E|E_A|MH_E)(?:(M|W)|(\d\d)_(\d{2,3})|(\d*)U(\d+))?")
_POPULATION_KEYS = {
    "ZEIT": "reference month, as YYYYMM",
    "PGR": "the Prognoseraum's two digits; unique only within a Bezirk",
    "BZR": "the Bezirksregion's two digits; not unique by themselves",
    "PLR": "the Planungsraum's two digits; not unique by themselves, so join on RAUMID",
    "STADTRAUM": "1 inner city, 2 outer city",
}
POPULATION_NOTE = (
    "Population codes: E_E all residents, E_EM male, E_EW female (E_A… foreigners, MH_E… migration background). "
    "E_E00_01 is the age band from 0 to under 1. E_EU1, E_E1U6, … are a second set of bands over the same people: "
    "never add the two sets."
)


def _population(name: str) -> str | None:
    if not (code := _POPULATION_CODE.fullmatch(name.upper())):
        return None
    people, sex, start, end, broad_start, broad_end = _POPULATIONS[code[1]], *code.groups()[1:]
    if sex:
        return f"{'male' if sex == 'M' else 'female'} {people}"
    if start:
        return f"{people} aged {int(start)} to under {int(end)}"
    return f"{people} aged {broad_start or 0} to under {broad_end} (broad bands)" if broad_end else f"all {people}"


def key_edition(column: pl.Series) -> tuple[str, str] | None:
    """The LOR level and edition of a column of keys."""
    if column.dtype != pl.String or not column.drop_nulls().head(5).str.contains(r"^[0-9]{6}([0-9]{2})?$").any():
        return None
    keys = column.drop_nulls().unique()
    named = is_named_as_key(column.name) or re.search("lor|plr|raum|region|plan", squash(column.name))
    edition = lor_edition(keys) if named and len(keys) < 1_000 else None
    return (LEVELS.get(keys.str.len_bytes().mode()[0], "area"), edition) if edition else None


def _key(column: pl.Series) -> str | None:
    if column.dtype != pl.String:
        return None
    if found := key_edition(column):
        level, edition = found
        table = {"Planungsraum": "planungsraeume{}.plr_id", "Bezirksregion": "bezirksregionen{}.bzr_id"}.get(level)
        joins = f"; joins {table.format('' if edition == LOR_2021 else '_2019')}" if table else ""
        return f"{level} key, {edition}{joins}; its first two digits are the Bezirk"
    name, sample = squash(column.name), column.drop_nulls().head(200).unique().to_list()
    if re.search("plz$|postleitzahl", name):
        return "postcode; joins postleitzahlen.plz"
    if re.match("ortsteil", name) and sample and all(re.fullmatch(r"\d{4}", key) for key in sample):
        return "Ortsteil key; joins ortsteile.ortsteil_id"
    named = re.search("bez(irk)?s?(nr|nummer|id|name|schlussel)?$|district|^(nam)?gem$", name) and "wahl" not in name
    if named and sample and 4 * sum(bool(district_id(value)) for value in sample) >= 3 * len(sample):
        return "Bezirk; bezirk_id(…) of it joins bezirke.bezirk_id"
    return None


def is_population_table(frame: pl.DataFrame) -> bool:
    return sum(_population(name) is not None for name in frame.columns) > 2


def column_meanings(frame: pl.DataFrame) -> dict[str, str]:
    known = _OWN_COLUMNS | (GEOMETRY_COLUMNS if "geometry_coordinates" in frame else {})
    if is_population_table(frame):
        known |= _POPULATION_KEYS | {name: meaning for name in frame.columns if (meaning := _population(name))}
    return {column.name: meaning for column in frame if (meaning := known.get(column.name) or _key(column))}
