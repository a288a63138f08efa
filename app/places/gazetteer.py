"""The places that are few enough to hold whole: the built-in areas, and the stations."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import polars as pl
import shapely

from app.berlin.area_tables import AREA_TABLES
from app.berlin.districts import DISTRICTS, district_id
from app.core.failures import Upstream
from app.geo.shapes import containing, shapes_of
from app.places.names import fit_of, is_part_of, lies_in, spelled_out
from app.places.place import Fit, Kind, Place
from app.places.readings import Reading

STATIONS = "koordinaten-der-zugangsmoglichkeiten-zu-stationen"
AREA_KINDS = {
    "bezirke": Kind.BEZIRK,
    "ortsteile": Kind.ORTSTEIL,
    "postleitzahlen": Kind.POSTCODE,
    "planungsraeume": Kind.PLANUNGSRAUM,
    "bezirksregionen": Kind.BEZIRKSREGION,
    "prognoseraeume": Kind.PROGNOSERAUM,
    "planungsraeume_2019": Kind.PLANUNGSRAUM_2019,
    "bezirksregionen_2019": Kind.BEZIRKSREGION_2019,
    "prognoseraeume_2019": Kind.PROGNOSERAUM_2019,
}
_STATION_NAME, _STATION_TYPE = "Bauwerk Name", "Bauwerkselement Typ"
_RAIL = r"^(?:S\+U|S|U) |,? (?:Bhf|Bahnhof)\b"
# The platforms and stops of one station are listed one by one, and lie within about 600 m.
_SAME_STATION_DEGREES = 0.007
_DISTRICT_NAMES = {district.id: district.name for district in DISTRICTS}


@dataclass(frozen=True)
class Entry:
    place: Place
    name: str
    """Spelled out."""
    key: str = ""
    surroundings: tuple[str | None, ...] = ()
    is_rail: bool = False


class _Areas:
    def __init__(self, frames: Mapping[str, pl.DataFrame]) -> None:
        self.frames = frames
        self.shapes = {table: shapes_of(frame) for table, frame in frames.items()}

    def around(self, points: pl.DataFrame, table: str, column: str) -> pl.Series:
        if table not in self.frames:
            return pl.Series([None] * points.height, dtype=pl.String)
        return containing(points, self.shapes[table], self.frames[table][column])


def _area_entries(table: str, areas: _Areas) -> Iterator[Entry]:
    described, kind, frame, shapes = AREA_TABLES[table], AREA_KINDS[table], areas.frames[table], areas.shapes[table]
    inside = shapely.point_on_surface(shapes)
    centres = frame.select(lon="centre_lon", lat="centre_lat").to_numpy(writable=True)
    is_inside = shapely.contains_xy(shapes, centres)
    centres[~is_inside] = shapely.get_coordinates(inside[~is_inside])
    ortsteile = areas.around(pl.DataFrame(centres, ["lon", "lat"], orient="row"), "ortsteile", "ortsteil")
    for row, shape, (lon, lat), ortsteil in zip(frame.to_dicts(), shapes, centres.tolist(), ortsteile, strict=True):
        key = row[described.key]
        name = row.get(next(iter(described.names), "")) or ""
        if kind in (Kind.BEZIRK, Kind.ORTSTEIL):
            label = f"{name or key} ({kind})"
        else:
            label = f"{name} ({key})" if name else key
        own_key = key if kind is Kind.PLANUNGSRAUM else None
        place = Place(label, kind, lon, lat, shape.wkb, row.get("bezirk_id"), own_key)
        yield Entry(place, spelled_out(name), key, (key, ortsteil))


def _station_entries(table: pl.DataFrame, areas: _Areas) -> Iterator[Entry]:
    if missing := [name for name in (_STATION_NAME, _STATION_TYPE, "lon") if name not in table]:
        raise Upstream("area-layer-lacks-key", layer=STATIONS, attribute=missing[0])
    stations = table.filter(pl.col(_STATION_TYPE) == "Bauwerk").drop_nulls([_STATION_NAME, "lon"])
    rows = stations.select(
        _STATION_NAME,
        "lon",
        "lat",
        bezirk_id=areas.around(stations, "bezirke", "bezirk_id"),
        ortsteil=areas.around(stations, "ortsteile", "ortsteil"),
        plz=areas.around(stations, "postleitzahlen", "plz"),
    )
    for official, lon, lat, bezirk_id, ortsteil, plz in rows.iter_rows():
        short = re.sub(r"\s*[(\[].*?[)\]]|,(?= )", "", official)
        is_rail = bool(re.search(_RAIL, short))
        name = spelled_out(re.sub(_RAIL, "", short)).removeprefix("berlin ")
        where = ortsteil or _DISTRICT_NAMES.get(bezirk_id)
        label = ", ".join(filter(None, (short if is_rail else f"Haltestelle {short}", where)))
        place = Place(label, Kind.STATION, lon, lat, shapely.Point(lon, lat).wkb, bezirk_id)
        yield Entry(place, name, surroundings=(ortsteil, plz), is_rail=is_rail)


def _is_same_station(first: Entry, second: Entry) -> bool:
    apart = max(abs(first.place.lon - second.place.lon), abs(first.place.lat - second.place.lat))
    return first.place.kind is second.place.kind is Kind.STATION and apart < _SAME_STATION_DEGREES


class Gazetteer:
    def __init__(self, area_tables: Mapping[str, pl.DataFrame], stations: pl.DataFrame | None) -> None:
        areas = _Areas(area_tables)
        self._entries = [entry for table in area_tables for entry in _area_entries(table, areas)]
        if stations is not None:
            found = _station_entries(stations, areas)
            self._entries += sorted(found, key=lambda entry: (not entry.is_rail, len(entry.name)))

    def _fit(self, entry: Entry, reading: Reading, district: str | None) -> Fit | None:
        if reading.name == entry.key or (entry.place.kind is Kind.BEZIRK and entry.key == district):
            # Half a district's name, such as Kreuzberg, is first of all the Ortsteil.
            is_half = not reading.name.isdigit() and fit_of(reading.name, entry.name) is None
            return Fit.PART_OF_NAME if is_half else fit_of(reading.name, entry.name) or Fit.EXACT
        fit = fit_of(reading.name, entry.name)
        return Fit.PART_OF_NAME if fit is None and is_part_of(reading.name, entry.name) else fit

    def find(self, reading: Reading) -> list[Place]:
        district = district_id(reading.name)
        found: list[Entry] = []
        for entry in self._entries:
            if entry.place.kind in reading.kinds and (fit := self._fit(entry, reading, district)) is not None:
                if not all(lies_in(word, entry.place.bezirk_id, entry.surroundings) for word in reading.qualifiers):
                    fit = Fit.ELSEWHERE
                if not any(_is_same_station(entry, other) and other.place.fit <= fit for other in found):
                    found.append(replace(entry, place=replace(entry.place, fit=fit)))
        return [entry.place for entry in found]
