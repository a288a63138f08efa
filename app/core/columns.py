"""What a column is and means. It is inferred once, at reading, and whoever needs to know asks it."""

from dataclasses import dataclass
from enum import StrEnum

from app.core.messages import Message, Text


class ValueType(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    NUMBER = "number"
    DATE = "date"
    TIMESTAMP = "timestamp"
    TIME = "time"
    BOOLEAN = "boolean"

    @property
    def is_numeric(self) -> bool:
        return self in (ValueType.INTEGER, ValueType.NUMBER)


class Role(StrEnum):
    KEY = "key"
    """Names a row or an area."""
    CATEGORY = "category"
    TIME = "time"
    MEASURE = "measure"
    COORDINATE = "coordinate"


class AreaKind(StrEnum):
    BEZIRK = "bezirk"
    ORTSTEIL = "ortsteil"
    PROGNOSERAUM = "prognoseraum"
    BEZIRKSREGION = "bezirksregion"
    PLANUNGSRAUM = "planungsraum"
    POSTCODE = "postcode"


class Edition(StrEnum):
    """Of the LOR. The two share no key of six or eight digits."""

    LOR_2019 = "lor2019"
    LOR_2021 = "lor2021"


@dataclass(frozen=True)
class Area:
    kind: AreaKind
    edition: Edition | None = None


class TimeUnit(StrEnum):
    YEAR = "year"
    YEAR_MONTH = "yearmonth"
    """Written as 202412."""
    YEAR_PART = "yearpart"
    """A quarter or half-year with its year, as "2024-Q3"."""
    DAY = "day"
    MOMENT = "moment"
    MONTH = "month"
    """Of a year that another column has."""
    CYCLE = "cycle"
    """A week, weekday or hour, which comes round again and dates nothing by itself."""


class AddsUp(StrEnum):
    FLOW = "flow"
    """Over everything."""
    STOCK = "stock"
    """Over areas, but not over time."""
    TO_TOTALS = "totals"
    """To the table's own total rows. Whether it also does over time is not known."""
    NEVER = "never"
    UNKNOWN = "unknown"


class Statistic(StrEnum):
    """What a measure is that never adds up."""

    RATE = "rate"
    SHARE = "share"
    MEAN = "mean"
    MEDIAN = "median"
    INDEX = "index"


class Divide(StrEnum):
    """What a column's values tell apart, where rows of different values must not go into one sum."""

    BUDGET_SIDE = "side"
    BUDGET_TITLE = "title"
    """Its first digit tells income from spending."""
    UNIT = "unit"
    VOTE = "vote"


@dataclass(frozen=True)
class Ratio:
    """A measure as `factor` × `numerator` / `denominator`, two other columns of its table."""

    numerator: str
    denominator: str
    factor: int


@dataclass(frozen=True)
class Column:
    name: str
    type: ValueType
    role: Role
    label: Text = ""
    """For people; empty where the name will do."""
    unit: str = ""
    area: Area | None = None
    time_unit: TimeUnit | None = None
    adds_up: AddsUp = AddsUp.UNKNOWN
    statistic: Statistic | None = None
    ratio: Ratio | None = None
    divides: Divide | None = None
    description: Text = ""
    codes: tuple[tuple[str, Text], ...] = ()
    """Pairs of a value and what it stands for."""
    evidence: tuple[Message, ...] = ()
    """Why it is taken to add up as it does, and to have its unit."""
    former_names: tuple[str, ...] = ()
    """What an earlier release called it. These still work in SQL, where and columns."""
    is_stacking: bool = False
    """Tells from which of several stacked tables a row is."""
    is_helper: bool = False
    """Made here for queries and maps, and of little use to look at."""
