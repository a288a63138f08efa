"""Which kind of area a column names, going by its header and its values."""

import re

import polars as pl

from app.berlin.districts import DISTRICT_NAMES, district_id
from app.berlin.keys import is_named_as_key
from app.berlin.lor import LEVELS, lor_edition
from app.core.columns import Area, AreaKind, Edition
from app.core.spelling import squash

_DISTRICT_HEADER = r"bez(irk)?s?(nr|nummer|id|name|schlussel)?$|district|^(nam)?gem$"
# Electoral, postal and school districts are numbered too.
_OTHER_DISTRICTS = "wahl|stimm|zustell|schul|kehr|statistisch"
_LOR_HEADER = "lor|plr|bzr|raum|region|plan"
_SAMPLE = 200
_MOST_LOR_KEYS = 1_000
# Mitte, Pankow or Spandau alone could be Ortsteile.
_DISTRICTS_THAT_CONVINCE = 8


def _lor_area(column: pl.Series, header: str, sample: list[str]) -> Area | None:
    if re.search("pgr|prognoseraum", header) and all(re.fullmatch(r"(0[1-9]|1[0-2])\d\d", key) for key in sample):
        in_tens = all(key.endswith("0") for key in sample)
        return Area(AreaKind.PROGNOSERAUM, Edition.LOR_2021 if in_tens else Edition.LOR_2019)
    is_named = is_named_as_key(column.name) or re.search(_LOR_HEADER, header)
    if not is_named or not any(re.fullmatch(r"\d{6}(\d\d)?", key) for key in sample):
        return None
    keys = column.drop_nulls().unique()
    level = LEVELS.get(keys.str.len_bytes().mode()[0])
    edition = lor_edition(keys) if level and len(keys) < _MOST_LOR_KEYS else None
    return Area(level, edition) if level and edition else None


def _names_districts(header: str, sample: list[str]) -> bool:
    if re.search(_DISTRICT_HEADER, header) and not re.search(_OTHER_DISTRICTS, header):
        return 4 * sum(bool(district_id(value)) for value in sample) >= 3 * len(sample)
    if not _DISTRICTS_THAT_CONVINCE <= len(sample) <= len(DISTRICT_NAMES) * 4 // 3:
        return False
    return sum(squash(value) in DISTRICT_NAMES for value in sample) >= _DISTRICTS_THAT_CONVINCE


def area_of(column: pl.Series) -> Area | None:
    if column.dtype != pl.String or not column.count():
        return None
    header = squash(column.name)
    sample = column.drop_nulls().gather_every(1 + column.count() // _SAMPLE).unique().to_list()
    if area := _lor_area(column, header, sample):
        return area
    if re.search("plz$|postleitzahl", header):
        return Area(AreaKind.POSTCODE)
    if header.startswith("ortsteil") and all(re.fullmatch(r"\d{4}", key) for key in sample):
        return Area(AreaKind.ORTSTEIL)
    return Area(AreaKind.BEZIRK) if _names_districts(header, sample) else None
