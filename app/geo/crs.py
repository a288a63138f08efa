"""Brings coordinates to WGS84, trusting where Berlin is more than what a file declares."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from app.core.messages import Message, say

# The server process seldom transforms coordinates, and starts sooner and smaller without PROJ.
if TYPE_CHECKING:
    from pyproj import Transformer

Points = NDArray[np.float64]
Box = tuple[float, float, float, float]

WGS84 = "EPSG:4326"
UTM33 = "EPSG:25833"
BERLIN: Box = (13.05, 52.32, 13.79, 52.69)
BERLIN_AND_BRANDENBURG: Box = (11.2, 51.3, 14.8, 53.6)
_WORLD: Box = (-180, -90, 180, 90)
_SYSTEMS_IN_USE = {
    WGS84: "WGS84",
    UTM33: "UTM 33",
    "EPSG:3068": "Soldner Berlin",
    "EPSG:25832": "UTM 32",
    "EPSG:5650": "UTM 33 zE-N",
    "EPSG:3857": "Web Mercator",
}
_SAMPLE = 2_000


@cache
def _transformer(source: str, target: str) -> "Transformer":
    from pyproj import Transformer

    return Transformer.from_crs(source, target, always_xy=True)


def transform(points: Points, source: str, target: str) -> Points:
    if source == target:
        return points
    x, y = points.T
    return np.column_stack(
        _transformer(source, target).transform(x.tolist() if len(x) == 1 else x, y.tolist() if len(y) == 1 else y)
    )


def inside(points: Points, box: Box) -> NDArray[np.bool_]:
    return np.asarray(((points >= box[:2]) & (points <= box[2:])).all(axis=1))


def box_in_utm(box: Box) -> Box:
    """The smallest UTM box around a WGS84 one, clipped to where UTM 33 makes sense."""
    west, south, east, north = np.clip(box, (5, 45, 5, 45), (25, 60, 25, 60))
    return _transformer(WGS84, UTM33).transform_bounds(west, south, east, north)


@cache
def identify(declared: str | None) -> str | None:
    """A declared system as pyproj can use it, by its EPSG code where it has one."""
    from pyproj import CRS
    from pyproj.exceptions import ProjError

    try:
        system = CRS.from_user_input(declared) if declared else None
    except ProjError:
        return None
    if system is None or not (system.is_geographic or system.is_projected):
        return None
    code = system.to_epsg()
    return WGS84 if system.is_geographic and code in (None, 4258) else f"EPSG:{code}" if code else system.to_wkt()


@cache
def north_comes_first(declared: str | None) -> bool:
    """Whether GML in this system lists north before east; the short `EPSG:4326` form by custom does not."""
    from pyproj import CRS

    if not declared or declared.upper().startswith("EPSG:") or "#" in declared or not identify(declared):
        return False
    return CRS.from_user_input(declared).axis_info[0].direction == "north"


@dataclass(frozen=True)
class Reading:
    """One way to understand pairs of numbers as places."""

    system: str
    swapped: bool = False
    fits_either_way: bool = False

    def to_wgs84(self, points: Points) -> Points:
        return transform(points[:, ::-1] if self.swapped else points, self.system, WGS84)

    def share_in(self, box: Box, points: Points) -> float:
        return float(inside(self.to_wgs84(points), box).mean())

    @property
    def description(self) -> Message:
        name = f"{_SYSTEMS_IN_USE.get(self.system, '')} ({self.system})".strip()
        system = name if self.system.startswith("EPSG") else say("own-coordinate-system")
        return say("swapped-axes", system=system) if self.swapped else say("coordinate-system", system=system)


def find_reading(points: Points, declared: str | None = None) -> Reading | None:
    """The reading that puts the points in Berlin; failing that, the declared one or degrees, if they can be true."""
    sample = points[:: max(1, len(points) // _SAMPLE)]
    sample = sample[np.isfinite(sample).all(axis=1) & sample.any(axis=1)]
    if not len(sample):
        return None
    for system in dict.fromkeys(filter(None, (declared, *_SYSTEMS_IN_USE))):
        # Soldner's numbers are small, so that anything small would land in Brandenburg.
        if system == "EPSG:3068" and system != declared and np.median(np.abs(sample)) < 500:
            continue
        box = BERLIN if system == "EPSG:3068" else BERLIN_AND_BRANDENBURG
        straight, swapped = (Reading(system, swap).share_in(box, sample) for swap in (False, True))
        if max(straight, swapped) >= 0.5:
            return Reading(system, swapped > straight, fits_either_way=swapped == straight and system != declared)
    plain = (Reading(system) for system in filter(None, (declared, WGS84)))
    return next((reading for reading in plain if reading.share_in(_WORLD, sample) > 0.9), None)
