"""Berlin's twelve Bezirke, and the ways people write them."""

import re
from typing import NamedTuple

from app.core.spelling import squash


class District(NamedTuple):
    id: str
    name: str
    area_km2: float
    centre_lon: float
    centre_lat: float
    nicknames: str


# Areas and centroids are measured from ALKIS Berlin (dl-de-zero-2.0).
DISTRICTS = (
    District("01", "Mitte", 39.40, 13.3659, 52.5329, "Mi"),
    District("02", "Friedrichshain-Kreuzberg", 20.40, 13.4282, 52.5038, "FK FrKr Xhain FriedrKreuzb FriedrhKreuzb"),
    District("03", "Pankow", 103.22, 13.4402, 52.5972, "Pa Pk"),
    District("04", "Charlottenburg-Wilmersdorf", 64.69, 13.2702, 52.5010, "CW ChWi CharlWilm CharlbgWilmersd"),
    District("05", "Spandau", 91.88, 13.1788, 52.5258, "Sp"),
    District("06", "Steglitz-Zehlendorf", 102.56, 13.2391, 52.4349, "SZ StZe SteglZehl"),
    District("07", "Tempelhof-Schöneberg", 53.05, 13.3808, 52.4411, "TS TSch TeSch TempSchön TempelhSchöneb"),
    District("08", "Neukölln", 44.93, 13.4550, 52.4411, "Nk"),
    District("09", "Treptow-Köpenick", 167.73, 13.6113, 52.4296, "TK TrKö TreptKöp"),
    District("10", "Marzahn-Hellersdorf", 61.82, 13.5788, 52.5211, "MH MaHe MarzHell MarzahnHellersd"),
    District("11", "Lichtenberg", 52.12, 13.5098, 52.5349, "Li Lb"),
    District("12", "Reinickendorf", 89.32, 13.2913, 52.5957, "Rd"),
)

DISTRICT_NAMES = {squash(district.name): district.id for district in DISTRICTS}
DISTRICT_SPELLINGS = {
    spelling: district.id
    for district in DISTRICTS
    for spelling in (
        *(number + squash(district.name) for number in ("", district.id, district.id.lstrip("0"))),
        *map(squash, district.nicknames.split()),
        district.id,
        district.id.lstrip("0"),
        f"0{district.id}",
        f"110000{district.id}",
    )
}
DISTRICT_FILLER = "bezirksamt|bezirk|vonberlin|berlin"


def district_id(spelling: object) -> str | None:
    """The two-digit key of a district given by name, nickname or number."""
    text = re.sub(r"\.0+$", "", str(spelling))
    return (
        None
        if re.fullmatch(r"-\d+|\d+[.,]\d+", text)
        else DISTRICT_SPELLINGS.get(re.sub(DISTRICT_FILLER, "", squash(text)))
    )
