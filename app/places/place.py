"""A place that a name may mean, and how well it fits."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Kind(StrEnum):
    """In the order that settles a tie."""

    ADDRESS = "address"
    SQUARE = "square"
    STREET = "street"
    BEZIRK = "Bezirk"
    ORTSTEIL = "Ortsteil"
    STATION = "station"
    POSTCODE = "postcode"
    PLANUNGSRAUM = "Planungsraum"
    BEZIRKSREGION = "Bezirksregion"
    PROGNOSERAUM = "Prognoseraum"
    PLANUNGSRAUM_2019 = "Planungsraum until 2020"
    BEZIRKSREGION_2019 = "Bezirksregion until 2020"
    PROGNOSERAUM_2019 = "Prognoseraum until 2020"

    @property
    def is_point(self) -> bool:
        return self in (Kind.ADDRESS, Kind.SQUARE, Kind.STATION)


class Fit(IntEnum):
    EXACT = 0
    WITHOUT_UMLAUTS = 1
    OTHER_LETTER = 2
    """The house number is there only with another letter, or none."""
    ONE_SLIP = 3
    TWO_SLIPS = 4
    PART_OF_NAME = 5
    OTHER_NUMBER = 6
    ELSEWHERE = 7
    """Not in the postcode or district that was named."""

    @property
    def is_sure(self) -> bool:
        return self <= Fit.WITHOUT_UMLAUTS

    @property
    def will_do(self) -> bool:
        """The others are only suggestions."""
        return self <= Fit.PART_OF_NAME


@dataclass(frozen=True)
class Place:
    label: str
    """Looked up again, it gives this place and no other."""
    kind: Kind
    lon: float
    lat: float
    wkb: bytes
    """Its geometry, in degrees. That of a street is the points of its addresses."""
    bezirk_id: str | None = None
    plr_id: str | None = None
    fit: Fit = Fit.EXACT

    @property
    def rank(self) -> tuple[int, ...]:
        """Places of one rank are equally good. The list of stations reaches far into Brandenburg."""
        is_outside = self.kind is Kind.STATION and self.bezirk_id is None
        return is_outside and not self.fit.is_sure, self.fit, is_outside, list(Kind).index(self.kind)
