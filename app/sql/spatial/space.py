"""The shapes that one query works with, and what it asks of them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import polars as pl
import shapely
from shapely import Geometry

from app.core.failures import Invalid
from app.geo.crs import UTM33, WGS84, transform
from app.geo.shapes import Shapes, in_degrees, in_utm, made_valid
from app.sql.spatial.layers import EMPTY_BOX, FIELDS, Layer

Value = dict[str, int | float | None]
"""A geometry as SQL holds it."""
# The polygon of a circle then lacks 0.16% of its area.
_SEGMENTS_A_QUARTER = 16


def converse_of(test: str) -> str:
    return {"contains": "within", "within": "contains"}.get(test, test)


def _reach(test: str, metres: float) -> dict[str, float]:
    return {"distance": metres} if test == "dwithin" else {}


def _overlap(first: Geometry, second: Geometry) -> Geometry:
    """Most shapes lie wholly within the area that they are cut by, and need no cutting."""
    larger, smaller = sorted((first, second), key=shapely.area, reverse=True)
    shapely.prepare(larger)
    return smaller if shapely.contains_properly(larger, smaller) else shapely.intersection(first, second)


_MAKERS: dict[str, Callable[..., Geometry]] = {
    "intersection": _overlap,
    "difference": shapely.difference,
    "union": shapely.union,
    "centroid": shapely.centroid,
    "boundary": shapely.boundary,
}


class Space:
    def __init__(self, layers: Mapping[str, Layer], places: Mapping[str, bytes]) -> None:
        """`places` has, as WKB in degrees, what each name in a place('…') was found to mean."""
        self.layers = layers
        self._places = places
        self._made: dict[int, Geometry] = {}
        self._values: dict[object, Value] = {}
        self._pairs: dict[object, dict[int, list[int]]] = {}

    def _layer_of(self, handle: int) -> Layer | None:
        for layer in self.layers.values():
            if handle in layer.positions:
                return layer
        return None

    def shape(self, handle: int) -> Geometry:
        if layer := self._layer_of(handle):
            return layer.shapes[layer.positions[handle]]  # type: ignore[no-any-return]
        if handle not in self._made:
            raise Invalid("not-a-geometry")
        return self._made[handle]

    def in_degrees(self, handles: Sequence[int | None]) -> Shapes:
        return in_degrees(np.array([None if handle is None else self.shape(handle) for handle in handles], object))

    def _value(self, key: object, make: Callable[[], Geometry], degrees: Sequence[float] | None = None) -> Value:
        if key not in self._values:
            shape = make()
            handle, is_empty = hash(shapely.to_wkb(shape)), shapely.is_empty(shape)
            box = EMPTY_BOX if is_empty else shapely.bounds(shape).tolist()
            if not degrees and isinstance(shape, shapely.Point) and not is_empty:
                degrees = transform(np.array([box[:2]]), UTM33, WGS84)[0].round(8).tolist()
            self._made.setdefault(handle, shape)
            self._values[key] = dict(zip(FIELDS, (handle, *box, *(degrees or (None, None))), strict=True))
        return self._values[key]

    def point(self, lon: float, lat: float) -> Value:
        def make() -> Geometry:
            metres = transform(np.array([[lon, lat]]), WGS84, UTM33)[0]
            if not (abs(lon) <= 180 and abs(lat) <= 90 and np.isfinite(metres).all()):
                raise Invalid("point-not-in-degrees", lon=str(lon), lat=str(lat))
            return shapely.Point(metres)

        return self._value((lon, lat), make, (lon, lat))

    def place(self, name: str) -> Value:
        if name not in self._places:
            raise Invalid("place-needs-a-name")
        return self._value(name, lambda: made_valid(in_utm(shapely.from_wkb([self._places[name]])))[0])

    def make(self, operation: str, *handles: int) -> Value:
        return self._value((operation, *handles), lambda: _MAKERS[operation](*map(self.shape, handles)))

    def buffer(self, handle: int, metres: float) -> Value:
        def make() -> Geometry:
            return shapely.buffer(self.shape(handle), metres, quad_segs=_SEGMENTS_A_QUARTER)

        return self._value(("buffer", handle, metres), make)

    def union_all(self, handles: Sequence[int]) -> Value:
        distinct = sorted(set(handles))
        return self._value(("union", *distinct), lambda: shapely.union_all([self.shape(one) for one in distinct]))

    def measure(self, quantity: str, handle: int) -> float:
        return float(getattr(shapely, quantity)(self.shape(handle)))

    def distance(self, first: int, second: int) -> float:
        return float(shapely.distance(self.shape(first), self.shape(second)))

    def text(self, handle: int) -> str:
        return str(shapely.to_wkt(self.in_degrees([handle])[0], rounding_precision=8))

    def holds(self, test: str, first: int, second: int, metres: float) -> bool:
        """Only the first shape's preparation is used, so the more detailed one goes there."""
        one, other = self.shape(first), self.shape(second)
        if shapely.get_num_coordinates(one) < shapely.get_num_coordinates(other):
            test, one, other = converse_of(test), other, one
        shapely.prepare(one)
        return bool(getattr(shapely, test)(one, other, **_reach(test, metres)))

    def partners(self, test: str, table: str, metres: float, handle: int) -> list[int]:
        """The distinct shapes of a table for which test(shape of `handle`, theirs) holds."""
        own, theirs = self._layer_of(handle), self.layers[table]
        if own is None or len(own) <= len(theirs):
            found = theirs.tree.query(self.shape(handle), test, **_reach(test, metres))  # type: ignore[call-overload]
            return list(set(theirs.handles[found].tolist()))
        # Few shapes look up many at once much faster than many look up few one by one.
        if (key := (test, table, metres, id(own))) not in self._pairs:
            of_theirs, of_own = own.tree.query(theirs.shapes, converse_of(test), **_reach(test, metres))  # type: ignore[call-overload]
            pairs = pl.DataFrame({"own": own.handles[of_own], "theirs": theirs.handles[of_theirs]}).unique()
            grouped = pairs.group_by("own").agg("theirs")
            self._pairs[key] = dict(zip(grouped["own"].to_list(), grouped["theirs"].to_list(), strict=True))
        return self._pairs[key].get(handle, [])
