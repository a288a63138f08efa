"""How a table is addressed."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat

from app.core.filters import Value
from app.geo.crs import Box

ALL = "*"

Scalar = Annotated[str, Field(max_length=500)] | bool | int | FiniteFloat | None


def _ordered(box: list[float]) -> list[float]:
    west, south, east, north = box
    if not (-180 <= west < east <= 180 and -90 <= south < north <= 90):
        raise ValueError("must be [west, south, east, north] in degrees, such as [13.38, 52.50, 13.42, 52.53]")
    if 50 < west < 55 and 10 < south < 16:
        raise ValueError(
            "has latitude first; it must be [west, south, east, north], such as [13.38, 52.50, 13.42, 52.53]"
        )
    return box


def _first_then_last(years: list[int]) -> list[int]:
    if years[0] > years[1]:
        raise ValueError(f"must be [first, last], such as [{years[1]}, {years[0]}]")
    return years


DatasetId = Annotated[
    str, Field(min_length=1, max_length=500, description="The dataset's ID (its name), UUID or page URL.")
]
ResourceId = Annotated[
    str | None,
    Field(
        max_length=200,
        description='A resource from get_dataset_details. Default: the best readable one. "*" stacks those of one '
        "kind, with a resource_name column.",
    ),
]
TableName = Annotated[
    str | None,
    Field(
        max_length=500,
        description='A sheet, WFS layer or archive member. Default: the main one. "*" or a pattern such as '
        '"Fallzahlen_*" stacks tables, with a table_name column.',
    ),
]
YearsArgument = Annotated[
    Annotated[
        list[Annotated[int, Field(ge=1800, le=2100)]],
        Field(min_length=2, max_length=2),
        AfterValidator(_first_then_last),
    ]
    | None,
    Field(description="[first, last]: stacks these years of the dataset's series, with a year column."),
]
WhereArgument = Annotated[
    Annotated[dict[str, Scalar | Annotated[list[Scalar], Field(min_length=1, max_length=100)]], Field(max_length=20)]
    | None,
    Field(
        description=(
            'Keep rows with exactly these values: {"bezirk": "Pankow", "art": ["Linde", "Ahorn"]}. A WFS filters '
            "at the source."
        )
    ),
]
BboxArgument = Annotated[
    Annotated[list[float], Field(min_length=4, max_length=4), AfterValidator(_ordered)] | None,
    Field(description="Keep features that touch [west, south, east, north], in WGS84 degrees."),
]


class TableRef(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    dataset_id: DatasetId
    resource_id: ResourceId = None
    table: TableName = None
    where: WhereArgument = None
    bbox: BboxArgument = None
    years: YearsArgument = None

    @property
    def spans_files(self) -> bool:
        return bool(self.years) or self.resource_id == ALL

    @property
    def conditions(self) -> dict[str, list[Value]]:
        """No table holds empty text, so asking for it is asking for null."""
        listed = {name: given if isinstance(given, list) else [given] for name, given in (self.where or {}).items()}
        return {name: [None if value == "" else value for value in listed[name]] for name in sorted(listed)}

    @property
    def box(self) -> Box | None:
        return (self.bbox[0], self.bbox[1], self.bbox[2], self.bbox[3]) if self.bbox else None

    @property
    def arguments(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}
