"""The demo's addresses, stations and residents by block. Their names are made up, and so is where they lie."""

from collections.abc import Iterator, Mapping

import numpy as np
import shapely

from app.demo.geography import Area
from app.demo.portal import Portal
from app.demo.wfs import Feature
from app.geo.crs import UTM33, WGS84, transform
from app.places import streets
from app.places.gazetteer import STATIONS
from app.tables.crosswalk import BLOCKS

_STREETS = {
    "Musterstraße": "01100101",
    "Beispielallee": "02100101",
    "Erika-Muster-Straße": "08100101",
    "Große Probenstraße": "03100203",
}
_TWICE = "Lindenweg", ("05100101", "09100204")
_HOUSES, _HOUSE_WIDTH_M = 40, 20


def postcode(area: Area, areas: list[Area]) -> str:
    return str(10115 + 80 * areas.index(area))


def _addresses(areas: list[Area]) -> Iterator[Feature]:
    by_key = {area.key: area for area in areas}

    def entry(name: str, area: Area, number: int | None, letter: str | None, east: float, north: float) -> Feature:
        fields = {
            "typ": "Adresse" if number else "Platz/Straße ohne HNR",
            "str_name": name,
            "hnr": number,
            "hnr_zusatz": letter,
            "plz": postcode(area, areas),
            "ort_name": area.name,
            "bez_name": area.district.name,
        }
        middle = area.shape.centroid
        return fields, shapely.Point(round(middle.x + east), round(middle.y + north))

    for name, key in (*_STREETS.items(), *((_TWICE[0], key) for key in _TWICE[1])):
        yield entry(name, by_key[key], 7, "A", 7 * _HOUSE_WIDTH_M, 30)
        for number in range(1, _HOUSES + 1):
            yield entry(name, by_key[key], number, None, number * _HOUSE_WIDTH_M, 0)
    yield entry("Musterplatz", areas[0], None, None, 0, 200)


def _stations(areas: list[Area]) -> bytes:
    lines = ["Bauwerk Name;Bauwerkselement Typ;X-Koordinate;Y-Koordinate"]
    for name, area in (("S+U Musterkreuz Bhf (Berlin)", areas[1]), ("U Beispielpark (Berlin)", areas[5])):
        lon, lat = transform(np.array(area.shape.centroid.coords), UTM33, WGS84)[0]
        lines += [f"{name};{kind};{lon:.6f};{lat:.6f}".replace(".", ",") for kind in ("Bauwerk", "Zugang")]
    return "\r\n".join(lines).encode()


def add_places(portal: Portal, residents: Mapping[Area, int]) -> None:
    areas = list(residents)
    portal.layer(streets.LAYER, "Adressen", list(_addresses(areas)))
    blocks = [({"ew2018": count}, area.shape.centroid.buffer(150, 1)) for area, count in residents.items()]
    portal.layer(BLOCKS, "Einwohnerdichte 2018", blocks)
    stations = portal.file("stationen.csv", _stations(areas))
    portal.publish(STATIONS, "Koordinaten der Zugangsmöglichkeiten zu Stationen", stations)
