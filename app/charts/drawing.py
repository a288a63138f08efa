"""What is to be drawn of a result, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, FiniteFloat

Kind = Literal["bar", "line", "area", "scatter", "histogram", "pie", "map"]
Language = Literal["de", "en"]

MOST_CLASSES = 9
RANKED_BARS = 25
"""Of a ranking that the page chose to draw."""
Colour = Annotated[str, Field(pattern=r"^#([0-9a-fA-F]{3}){1,2}$")]
Colours = (
    Annotated[dict[Annotated[str, Field(max_length=100)], Colour], Field(max_length=12)]
    | Annotated[list[Colour], Field(min_length=1, max_length=12)]
)
Classes = (
    Annotated[int, Field(ge=2, le=MOST_CLASSES)]
    | Annotated[list[FiniteFloat], Field(min_length=1, max_length=MOST_CLASSES - 1)]
)


@dataclass(frozen=True)
class Drawing:
    kind: Kind
    x: str
    y: str | None = None
    color: str | None = None
    title: str | None = None
    subtitle: str | None = None
    colors: Mapping[str, str] | Sequence[str] | None = None
    """By value, or in order; on a scale of amounts, from low to high."""
    classes: int | Sequence[float] | None = None
    """How many classes of equal size a map has, or where they break."""
    labels: str | None = None
    """The column that names points or areas in the picture."""
    trend: bool = False
    most_bars: int | None = None
    """Of a longer ranking, only the top is drawn."""
    language: Language = "de"

    @property
    def is_of_parts(self) -> bool:
        """Areas of several colours are stacked."""
        return self.kind == "pie" or (self.kind == "area" and self.color is not None)
