"""Addresses, squares and streets, among some rows of the address register."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import polars as pl
import shapely

from app.berlin.districts import district_id
from app.core.failures import Upstream
from app.geo.shapes import in_utm
from app.places.names import fit_of, lies_in, spelled_out
from app.places.place import Fit, Kind, Place
from app.places.readings import Reading

LAYER = "adressen_berlin:adressen_berlin"
STREET, NUMBER = "str_name", "hnr"
KINDS = (Kind.ADDRESS, Kind.SQUARE, Kind.STREET)
_TEXTS = (STREET, "hnr_zusatz", "plz", "ort_name", "bez_name")
# Where a street goes on in the next Ortsteil, its houses do so within this distance. Its namesakes lie farther off.
_WIDEST_GAP_M = 1_200
_SUGGESTED_NUMBERS = 2


def register_rows(layer: pl.DataFrame) -> pl.DataFrame:
    layer = layer.rename(str.lower)
    if layer.height and (missing := [name for name in (*_TEXTS, NUMBER) if name not in layer]):
        raise Upstream("area-layer-lacks-key", layer=LAYER, attribute=missing[0])
    texts = (pl.col(name).cast(pl.String) if name in layer else pl.lit(None, pl.String).alias(name) for name in _TEXTS)
    number = pl.col(NUMBER).cast(pl.Int64, strict=False) if NUMBER in layer else pl.lit(None, pl.Int64).alias(NUMBER)
    rows = layer.select(*texts, number, pl.col("lon", "lat").cast(pl.Float64)).drop_nulls([STREET, "lon"])
    return rows.with_columns(pl.col("hnr_zusatz", "ort_name").fill_null(""))


def _points(rows: pl.DataFrame) -> shapely.MultiPoint:
    return shapely.MultiPoint(rows.select("lon", "lat").to_numpy())


def _namesakes(rows: pl.DataFrame) -> list[pl.DataFrame]:
    """The streets that share one name. No Ortsteil has two of them."""
    streets: list[pl.DataFrame] = []
    for part in rows.partition_by("ort_name"):
        own, *others = in_utm(np.array([_points(street) for street in (part, *streets)]))
        goes_on = [own.distance(other) <= _WIDEST_GAP_M for other in others]
        joined = pl.concat([part, *compress(streets, goes_on)])
        streets = [street for street, is_joined in zip(streets, goes_on, strict=True) if not is_joined] + [joined]
    return streets


def _qualified(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """The rows that lie where the reading says."""
    columns = ["plz", "ort_name", "bez_name"]
    fitting = [
        part
        for (plz, ortsteil, district), part in rows.group_by(columns)
        if all(lies_in(word, district_id(district), (plz, ortsteil)) for word in reading.qualifiers)
    ]
    return pl.concat([rows.clear(), *fitting])


def _address(row: dict[str, Any], fit: Fit) -> Place:
    label = f"{row[STREET]} {row[NUMBER]}{row['hnr_zusatz']}, {row['plz'] or ''} {row['ort_name']}"
    point = shapely.Point(row["lon"], row["lat"])
    return Place(label.strip(", "), Kind.ADDRESS, point.x, point.y, point.wkb, district_id(row["bez_name"]), fit=fit)


def _addresses(street: pl.DataFrame, reading: Reading) -> Iterator[Place]:
    is_other_letter = pl.col("hnr_zusatz").str.to_lowercase() != reading.letter
    houses = street.drop_nulls(NUMBER).sort((pl.col(NUMBER) - reading.number).abs(), is_other_letter, "hnr_zusatz")
    if same := houses.filter(pl.col(NUMBER) == reading.number).to_dicts():
        # A long street may start its numbers again in the next Ortsteil.
        for row in {row["ort_name"]: row for row in reversed(same)}.values():
            fit = Fit.EXACT if row["hnr_zusatz"].lower() == reading.letter else Fit.OTHER_LETTER
            yield _with_qualifiers(_address(row, fit), pl.DataFrame([row], street.schema), reading)
    else:
        for row in houses.unique(NUMBER, keep="first", maintain_order=True).head(_SUGGESTED_NUMBERS).to_dicts():
            yield _with_qualifiers(_address(row, Fit.OTHER_NUMBER), street, reading)


def _with_qualifiers(place: Place, rows: pl.DataFrame, reading: Reading) -> Place:
    return place if _qualified(rows, reading).height else replace(place, fit=Fit.ELSEWHERE)


def _street_or_square(rows: pl.DataFrame) -> Place:
    name, points = rows[STREET][0], _points(rows)
    middle = rows.row(int(np.argmin(shapely.distance(shapely.get_parts(points), points.centroid))), named=True)
    unnumbered = rows.filter(pl.col(NUMBER).is_null())
    is_square = re.search(r"platz\b|markt$", name.lower()) or (
        unnumbered.height == rows.height and not re.search("straße|weg|allee", name.lower())
    )
    shape = _points(unnumbered if unnumbered.height else rows).centroid if is_square else points
    lon, lat = (shape.x, shape.y) if isinstance(shape, shapely.Point) else (middle["lon"], middle["lat"])
    label, kind = f"{name}, {middle['ort_name']}".strip(", "), Kind.SQUARE if is_square else Kind.STREET
    return Place(label, kind, lon, lat, shape.wkb, district_id(middle["bez_name"]))


def similar_names(rows: pl.DataFrame, reading: Reading) -> dict[str, Fit]:
    fits = {name: fit_of(reading.name, spelled_out(name)) for name in rows[STREET].unique().sort()}
    return {name: fit for name, fit in fits.items() if fit is not None}


def places_among(rows: pl.DataFrame, reading: Reading) -> Iterator[Place]:
    """`rows` must hold whole streets."""
    for name, fit in similar_names(rows, reading).items():
        for street in _namesakes(rows.filter(pl.col(STREET) == name)):
            whole = _with_qualifiers(_street_or_square(street), street, reading)
            found = [whole] if reading.number is None else list(_addresses(street, reading))
            for place in found or [replace(whole, fit=max(whole.fit, Fit.OTHER_NUMBER))]:
                yield replace(place, fit=max(place.fit, fit))
