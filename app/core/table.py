"""What is known of a table, besides its cells."""

from dataclasses import dataclass

from app.core.columns import Column, Edition
from app.core.messages import Text
from app.core.remarks import Remark

IS_TOTAL = "is_total"
TABLE_NAME = "table_name"
ROW_LEVEL = "row_level"
ROW_PARENT = "row_parent"
SECTION = "section"


@dataclass(frozen=True)
class Sibling:
    """A sheet, layer, member or block of the same file or service."""

    name: str
    size: Text = ""
    title: str = ""


@dataclass(frozen=True)
class Period:
    """Two years, months or days, in ISO form."""

    first: str
    last: str


@dataclass(frozen=True)
class Misplaced:
    """Rows whose position lies far outside the district that they name."""

    column: str
    count: int
    farthest_m: int


@dataclass(frozen=True)
class TableInfo:
    name: str
    format: str
    rows: int
    columns: tuple[Column, ...]
    remarks: tuple[Remark, ...] = ()
    title: str = ""
    period: Period | None = None
    siblings: tuple[Sibling, ...] = ()
    """Every table of its file or service, itself included, if there are several."""
    misplaced: Misplaced | None = None
    partial_years: tuple[tuple[int, tuple[int, ...]], ...] = ()
    """Of a stack: the years whose parts are named for only some months, with these."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name.lower() == name.lower()), None)

    @property
    def edition(self) -> Edition | None:
        """That of the LOR keys in the file, if they agree."""
        editions = {column.area.edition for column in self.columns if column.area and not column.is_helper} - {None}
        return editions.pop() if len(editions) == 1 else None

    @property
    def has_geometry(self) -> bool:
        return {"geometry_type", "geometry_coordinates", "lon", "lat", "geo_plr_id"} <= set(self.names)

    @property
    def former_names(self) -> dict[str, str]:
        """The present name for each former one, in lower case, that means one column only."""
        claims: dict[str, list[str]] = {}
        for column in self.columns:
            for former in column.former_names:
                claims.setdefault(former.lower(), []).append(column.name)
        in_use = {name.lower() for name in self.names}
        return {former: names[0] for former, names in claims.items() if len(names) == 1 and former not in in_use}
