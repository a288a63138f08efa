"""The built-in tables of Berlin's areas, and the layers that they are made from."""

from dataclasses import dataclass

from app.core.columns import Area, AreaKind, Edition
from app.core.messages import Message, say


@dataclass(frozen=True)
class AreaTable:
    area: Area
    layer: str
    key: str
    """The key's column here."""
    width: int
    source_key: str
    names: dict[str, str]
    """Columns here, and the attributes that they come from; the first is the area's own name."""

    @property
    def label(self) -> Message:
        return say("areas", kind=self.area.kind.value, edition=self.area.edition or "none")


def _lor(kind: AreaKind, edition: Edition, key: str, width: int, *names: str) -> AreaTable:
    """The upper levels are merged from the Planungsräume, so that all levels agree to the metre."""
    layer = "lor_2021:a_lor_plr_2021" if edition is Edition.LOR_2021 else "lor_2019:a_lor_plr_2019"
    return AreaTable(Area(kind, edition), layer, key, width, "plr_id", {name: name for name in names})


AREA_TABLES = {
    "bezirke": AreaTable(
        Area(AreaKind.BEZIRK), "alkis_bezirke:bezirksgrenzen", "bezirk_id", 2, "gem", {"bezirk": "namgem"}
    ),
    "ortsteile": AreaTable(
        Area(AreaKind.ORTSTEIL), "alkis_ortsteile:ortsteile", "ortsteil_id", 4, "sch", {"ortsteil": "nam"}
    ),
    "planungsraeume": _lor(AreaKind.PLANUNGSRAUM, Edition.LOR_2021, "plr_id", 8, "plr_name", "bzr_name", "pgr_name"),
    "bezirksregionen": _lor(AreaKind.BEZIRKSREGION, Edition.LOR_2021, "bzr_id", 6, "bzr_name", "pgr_name"),
    "prognoseraeume": _lor(AreaKind.PROGNOSERAUM, Edition.LOR_2021, "pgr_id", 4, "pgr_name"),
    "planungsraeume_2019": _lor(AreaKind.PLANUNGSRAUM, Edition.LOR_2019, "plr_id", 8, "plr_name"),
    "bezirksregionen_2019": _lor(AreaKind.BEZIRKSREGION, Edition.LOR_2019, "bzr_id", 6),
    "prognoseraeume_2019": _lor(AreaKind.PROGNOSERAUM, Edition.LOR_2019, "pgr_id", 4),
    "postleitzahlen": AreaTable(Area(AreaKind.POSTCODE), "postleitzahlen:postleitzahlen", "plz", 5, "plz", {}),
}
AREA_COUNTS = {
    "bezirke": 12,
    "ortsteile": 97,
    "planungsraeume": 542,
    "bezirksregionen": 143,
    "prognoseraeume": 58,
    "planungsraeume_2019": 448,
    "bezirksregionen_2019": 138,
    "prognoseraeume_2019": 60,
    "postleitzahlen": 193,
}
TABLE_OF_AREA = {table.area: name for name, table in AREA_TABLES.items()}
