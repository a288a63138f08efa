"""Which areas a column names."""

import polars as pl

from app.berlin.area_tables import AREA_TABLES, TABLE_OF_AREA
from app.berlin.districts import district_id
from app.berlin.lor import lor_edition
from app.charts.plot import Plot
from app.core.columns import AreaKind, Edition, Role
from app.core.failures import Invalid
from app.core.messages import listed
from app.core.spelling import squash

_HINTS = {
    "ortsteile": ("ortsteil",),
    "prognoseraeume": ("pgr", "prognose"),
    "bezirksregionen": ("bzr", "region"),
    "planungsraeume": ("plr", "planung"),
}


def keys_of(column: pl.Series) -> pl.Series:
    return (column.cast(pl.Int64) if column.dtype.is_float() else column).cast(pl.String).str.strip_chars()


def candidate_areas(plot: Plot) -> list[str]:
    """The area layers that x could name, the likeliest first."""
    column = plot.columns["x"]
    if column.area:
        # The keys that a result happens to have may not show their edition.
        twins = [name for name, table in AREA_TABLES.items() if table.area.kind is column.area.kind]
        return twins if column.area.kind is AreaKind.PROGNOSERAUM else [TABLE_OF_AREA[column.area]]
    keys = keys_of(plot.data["x"]).drop_nulls().unique()
    if column.role is Role.TIME:
        raise Invalid("map-names-no-areas", name=column.name, examples=listed(keys.head(3)))
    digits = keys.filter(keys.str.contains(r"^[0-9]+$"))
    name = squash(column.name)
    if sum(bool(district_id(key)) for key in keys) >= 0.75 * len(keys) and "ortsteil" not in name:
        return ["bezirke"]
    if 2 * len(digits) < len(keys):
        layers = ["ortsteile", "planungsraeume", "bezirksregionen", "prognoseraeume", "planungsraeume_2019"]
    else:
        width = digits.str.len_bytes().to_numpy().max()
        old = lor_edition(digits.str.zfill(width + width % 2)) is Edition.LOR_2019
        layers = {
            3: ["ortsteile", "prognoseraeume", "prognoseraeume_2019"],
            4: ["ortsteile", "prognoseraeume", "prognoseraeume_2019"],
            5: ["postleitzahlen", "bezirksregionen_2019" if old else "bezirksregionen"],
            6: ["bezirksregionen_2019" if old else "bezirksregionen"],
        }.get(width, ["planungsraeume_2019" if old else "planungsraeume"])
    hinted = [layer for layer in layers if any(hint in name for hint in _HINTS.get(layer.removesuffix("_2019"), ()))]
    return hinted or layers


def matched(keys: pl.Series, layer: str, areas: pl.DataFrame) -> list[str | None]:
    """For each key or name, the key of its area. A name that several areas share means none of them."""
    if layer == "bezirke":
        return [key and district_id(key) for key in keys]
    kind = AREA_TABLES[layer]
    known: dict[str, str | None] = {key: key for key in areas[kind.key]}
    for key, name in areas.select(kind.key, *list(kind.names)[:1]).drop_nulls().iter_rows() if kind.names else ():
        known[squash(name)] = None if squash(name) in known else key
    return [key and known.get(key.zfill(kind.width) if key.isdigit() else squash(key)) for key in keys]
