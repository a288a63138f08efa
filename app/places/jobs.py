"""Worker jobs that look for places in cached tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import polars as pl

from app.cache.files import CachedFile
from app.geo.shapes import Shapes, containing, shapes_of
from app.places import streets
from app.places.gazetteer import AREA_KINDS, Gazetteer
from app.places.place import Fit, Place
from app.places.readings import Reading
from app.tables.frames import frame_of

_MOST_NAMES = 5


@dataclass(frozen=True)
class Known:
    """The files that a look-up has to go by."""

    addresses: Sequence[CachedFile]
    areas: Mapping[str, CachedFile]
    stations: CachedFile | None
    has_gazetteer: bool


def _register(files: Sequence[CachedFile]) -> pl.DataFrame:
    return pl.concat(streets.register_rows(frame_of(file)) for file in files).unique(maintain_order=True)


@lru_cache(1)
def _gazetteer(areas: tuple[tuple[str, CachedFile], ...], stations: CachedFile | None) -> Gazetteer:
    return Gazetteer({name: frame_of(file) for name, file in areas}, frame_of(stations) if stations else None)


@lru_cache(1)
def _outlines(planning_areas: CachedFile) -> Shapes:
    return shapes_of(frame_of(planning_areas))


def _located(places: list[Place], planning_areas: CachedFile | None) -> list[Place]:
    if not places or not planning_areas:
        return places
    points = pl.DataFrame([(place.lon, place.lat) for place in places], ["lon", "lat"], orient="row")
    keys = containing(points, _outlines(planning_areas), frame_of(planning_areas)["plr_id"])
    return [
        replace(
            place,
            plr_id=key if place.kind not in AREA_KINDS.values() else place.plr_id,
            bezirk_id=place.bezirk_id or key[:2],
        )
        if key
        else place
        for place, key in zip(places, keys, strict=True)
    ]


def street_names(files: Sequence[CachedFile], readings: Sequence[Reading]) -> list[str]:
    """Those among the rows that come closest."""
    rows = _register(files)
    fits = sorted((fit, name) for reading in readings for name, fit in streets.similar_names(rows, reading).items())
    return list(dict.fromkeys(name for _, name in fits))[:_MOST_NAMES]


def candidates(known: Known, readings: Sequence[Reading], most: int) -> list[Place]:
    """Best first."""
    rows = _register(known.addresses) if known.addresses else None
    gazetteer = _gazetteer(tuple(known.areas.items()), known.stations) if known.has_gazetteer else None
    found: list[Place] = []
    for reading in readings:
        is_street = rows is not None and not set(streets.KINDS).isdisjoint(reading.kinds)
        own = list(streets.places_among(rows, reading)) if rows is not None and is_street else []
        own += gazetteer.find(reading) if gazetteer else []
        found += [place for place in own if not (reading.is_guess and place.fit >= Fit.PART_OF_NAME)]
    best_first = sorted(found, key=lambda place: (place.rank, place.label))
    once_each = {(place.label, place.kind, place.lon): place for place in reversed(best_first)}
    return _located(sorted(once_each.values(), key=best_first.index)[:most], known.areas.get("planungsraeume"))
