"""Plain columns of coordinates, as point geometry."""

import re
from itertools import product

import numpy as np
import polars as pl
import shapely

from app.core.remarks import detail, note, warning
from app.core.spelling import transliterate
from app.geo import crs
from app.geo.shapes import POSITION_COLUMNS, geometry_columns
from app.readers.formats.features import remark_on_places
from app.readers.parsed import Observations, with_own_columns

_SYSTEM = r"(?:koord|coord|gcs|wgs|utm|etrs|wert|soldner)"
_EAST = (
    rf"\b(?:lon|lng|long|longitude|laengengrad|l geogr|rechtswert|ostwert|easting|x)\b|geo\w* laenge|\bx{_SYSTEM}"
    rf"|(?:{_SYSTEM}\w*|linref)x\b|^laenge$"
)
_NORTH = (
    rf"\b(?:lat|latitude|breitengrad|b geogr|hochwert|nordwert|northing|y)\b|geo\w* breite|\by{_SYSTEM}"
    rf"|(?:{_SYSTEM}\w*|linref)y\b|^breite$"
)
_VAGUE = r"^(?:x|y|laenge|breite)$"
_MOST_PAIRS = 3


def _words(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", " ", transliterate(name)).strip()


def is_named_as_coordinate(column: pl.Series) -> bool:
    """A bare "Länge" or "x" is one only if its values lie where Berlin's degrees do."""
    words = _words(column.name)
    if re.search(_VAGUE, words):
        return column.dtype.is_float() and bool((column.is_between(11, 15) | column.is_between(51, 54)).all())
    return bool(re.search(f"{_EAST}|{_NORTH}", words))


def _repaired_degrees(places: crs.Points) -> tuple[crs.Points, int]:
    """Rows of a hand-kept list can have lost their decimal point, or have their two numbers the wrong way round."""
    astray = ~crs.inside(places, crs.BERLIN_AND_BRANDENBURG) & (places > 1).all(axis=1)
    scaled = places[astray] / 10 ** (np.floor(np.log10(places[astray])) - 1)
    ordered = np.sort(scaled, axis=1)
    fits = crs.inside(ordered, crs.BERLIN)
    places = places.copy()
    places[np.flatnonzero(astray)[fits]] = ordered[fits]
    return places, int(fits.sum())


def with_point_geometry(frame: pl.DataFrame, seen: Observations) -> pl.DataFrame:
    if "geometry_coordinates" in frame:
        return frame
    numeric = {name: _words(name) for name, dtype in frame.schema.items() if dtype.is_numeric()}
    east, north = (
        [name for name, words in numeric.items() if re.search(axis, words)][:_MOST_PAIRS] for axis in (_EAST, _NORTH)
    )
    found = []
    for x, y in product(east, north):
        points = frame.select(pl.col(x).cast(pl.Float64), pl.col(y).cast(pl.Float64).alias("\0")).to_numpy()
        reading = crs.find_reading(points) if x != y else None
        # A bare x and y could be anything, and small numbers always fit Soldner's grid.
        vague = re.search(_VAGUE, numeric[x])
        if reading and not (vague and (reading.system == "EPSG:3068" or reading.share_in(crs.BERLIN, points) == 0)):
            found.append(
                (
                    reading.share_in(crs.BERLIN_AND_BRANDENBURG, points) == 0,
                    reading.system != crs.WGS84,
                    x,
                    y,
                    points,
                    reading,
                )
            )
    if not found:
        return frame
    _, _, x, y, points, reading = min(found, key=lambda entry: entry[:2])
    places = reading.to_wgs84(points)
    repaired = 0
    if reading.system == crs.WGS84:
        places, repaired = _repaired_degrees(places)
    usable = points.all(axis=1) & crs.inside(places, (-180, -90, 180, 90))
    shapes = np.full(frame.height, None)
    shapes[usable] = shapely.points(places[usable])
    seen.add(detail("positions-from-columns", x=x, y=y, reading=reading.description))
    geometry = geometry_columns(shapes, pl.int_range(1, frame.height + 1, eager=True).cast(pl.String))
    frame = with_own_columns(frame, geometry, seen)
    if repaired:
        seen.add(note("coordinates-repaired", *POSITION_COLUMNS, count=repaired))
    if reading.fits_either_way:
        seen.add(warning("axes-ambiguous", *POSITION_COLUMNS, east=x))
    remark_on_places(geometry, seen)
    return frame
