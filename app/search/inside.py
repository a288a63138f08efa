"""Where in a dataset's tables a query matched."""

from typing import NamedTuple

from app.core.messages import Listing, Message, listed, say
from app.core.spelling import shorten
from app.search.cards import Card
from app.search.contents import Spot, SpotKind

_LONGEST_TEXT = 120
_MOST_SPOTS = 4


def _place(spot: Spot) -> Message | None:
    text, column = shorten(spot.text, _LONGEST_TEXT), shorten(spot.column, _LONGEST_TEXT)
    match spot.kind:
        case SpotKind.TITLE:
            return say("matched-title", text=text)
        case SpotKind.COLUMN:
            return say("matched-column", column=column)
        case SpotKind.DESCRIPTION:
            return say("matched-description", column=column, text=text)
        case SpotKind.VALUE:
            return say("matched-value", column=column, text=text)
        case SpotKind.AREA:
            return say("rows-by-area", area=spot.text)
    return None


class Inside(NamedTuple):
    table: Card
    """Without its columns."""
    spots: list[Spot]

    @property
    def where(self) -> Listing:
        """Such as: sheet "Fallzahlen_2024", column "Raub"."""
        table = self.table
        named = say("matched-table", kind=table.kind, name=shorten(table.table, _LONGEST_TEXT)) if table.table else None
        return listed(filter(None, (named, *map(_place, self.spots[:_MOST_SPOTS]))))

    @property
    def extent(self) -> Listing:
        """The table's size, period and area level, as far as they are known."""
        rows, period, area = self.table.rows, self.table.period, self.table.area
        facts = (
            say("extent-rows", count=rows) if rows is not None else None,
            " – ".join(dict.fromkeys((period.first, period.last))) if period else None,
            say("rows-by-area", area=area.value) if area else None,
        )
        return listed(filter(None, facts), is_quoted=False)
