"""A sketch of Berlin: cells around the real district centres, within a rough outline. Not for measuring."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from app.berlin.districts import DISTRICTS, District
from app.geo.crs import UTM33, WGS84, transform

_OUTLINE = [
    (13.09, 52.42), (13.13, 52.48), (13.12, 52.53), (13.14, 52.59), (13.21, 52.59), (13.22, 52.63), (13.29, 52.66),
    (13.33, 52.63), (13.40, 52.645), (13.48, 52.675), (13.52, 52.64), (13.51, 52.595), (13.58, 52.565), (13.655, 52.53),
    (13.62, 52.475), (13.70, 52.47), (13.76, 52.44), (13.70, 52.385), (13.645, 52.34), (13.60, 52.38), (13.52, 52.40),
    (13.43, 52.41), (13.41, 52.375), (13.33, 52.41), (13.25, 52.405), (13.15, 52.39),
]  # fmt: skip
_QUARTERS = {"Nordwest": (-1, 1), "Nordost": (1, 1), "Südwest": (-1, -1), "Südost": (1, -1)}


@dataclass(frozen=True)
class Area:
    district: District
    key: str
    key_2019: str
    name: str
    shape: Any
    """In UTM metres, as Berlin's services deliver it."""

    def random_point(self, chance: random.Random) -> Any:
        west, south, east, north = self.shape.bounds
        while not self.shape.contains(
            point := shapely.Point(round(chance.uniform(west, east)), round(chance.uniform(south, north)))
        ):
            pass
        return point


def _cells(centres: Any, within: Any) -> list[Any]:
    diagram = shapely.voronoi_polygons(shapely.MultiPoint(centres), extend_to=within, ordered=True)
    return [cell.intersection(within).segmentize(500) for cell in shapely.get_parts(diagram)]


def district_shapes() -> list[Any]:
    centres = np.array([(district.centre_lon, district.centre_lat) for district in DISTRICTS])
    return _cells(transform(centres, WGS84, UTM33), shapely.Polygon(transform(np.array(_OUTLINE), WGS84, UTM33)))


def planning_areas() -> list[Area]:
    """Four to a district, keyed like the real ones."""
    areas = []
    for district, shape in zip(DISTRICTS, district_shapes(), strict=True):
        centres = [
            (shape.centroid.x + 900 * east, shape.centroid.y + 900 * north) for east, north in _QUARTERS.values()
        ]
        for number, (quarter, cell) in enumerate(zip(_QUARTERS, _cells(centres, shape), strict=True), 1):
            half = (number + 1) // 2
            keys = f"{district.id}100{half}0{number}", f"{district.id}011{half}0{number}"
            areas.append(Area(district, *keys, f"{district.name} {quarter}", cell))
    return areas
