"""A result's columns on their way into a spec. Data goes in under our own field names, never the user's."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from app.berlin.districts import DISTRICTS, district_id
from app.charts.colours import PALETTE, completed, own_colours, ramp
from app.charts.drawing import Drawing
from app.charts.style import NUMBER_FORMAT, Spec
from app.charts.titles import label
from app.core.columns import Area, AreaKind, Column, Role
from app.core.failures import Invalid, TooLarge
from app.core.messages import Message, listed, say
from app.core.remarks import Remark, note, warning
from app.core.spelling import squash
from app.wording import Voice, word

_DISTRICT_NAMES = {district.id: district.name for district in DISTRICTS}
# Vega's own labels for times of day and for days are American.
_TIME_FORMAT = {
    "year": "%Y",
    "quarter": "%b",
    "month": "%b",
    "week": "%d.%m.",
    "date": "%d.%m.",
    "hours": "%H:%M",
    "minutes": "%H:%M",
}
# Long labels often differ only at their end, so it is the middle that goes.
SHORTENED = "truncate(datum.label, 44, 'center', '…')"


@dataclass
class Plot:
    """The columns are x, y, color, label and name; the last only tells a point from the others."""

    data: pl.DataFrame
    columns: dict[str, Column]
    drawing: Drawing
    names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For a channel of area keys, the areas' names."""
    remarks: list[Remark] = field(default_factory=list)
    captions: list[Message] = field(default_factory=list)
    """What the footer says before the sources."""
    layout: str = "plot"
    """Tells a browser how to fit it to a screen."""
    told: list[Spec] | None = None
    """What a tooltip tells, if not the columns."""

    @property
    def voice(self) -> Voice:
        return Voice(self.drawing.language)

    def title(self, channel: str) -> str:
        return label(self.columns[channel], self.voice)

    def need_numbers(self, channel: str) -> None:
        if not self.data[channel].dtype.is_numeric():
            raise Invalid("chart-needs-numbers", channel=channel, name=self.columns[channel].name)

    def drop_gaps(self, *channels: str) -> None:
        complete = self.data.drop_nulls(channels)
        if complete.is_empty():
            raise Invalid("chart-without-values")
        if missing := self.data.height - complete.height:
            self.remarks.append(warning("rows-not-drawn", count=missing))
        self.data = complete

    def need_one_row_each(self, *channels: str) -> None:
        keys = self.data.select(channel for channel in channels if channel in self.data)
        if keys.is_duplicated().any():
            example = keys.filter(keys.is_duplicated()).row(0)[0]
            raise Invalid("chart-rows-overlap", name=self.columns["x"].name, value=str(example))

    def _names(self, channel: str, values: list[str]) -> Mapping[str, str]:
        column = self.columns[channel]
        if column.area == Area(AreaKind.BEZIRK):
            return {value: _DISTRICT_NAMES[key] for value in values if (key := district_id(value))}
        return self.names.get(channel) or {code: word(meaning, self.voice) for code, meaning in column.codes}

    def as_labels(self, channel: str) -> None:
        column = self.data[channel]
        text = column.dt.to_string("%d.%m.%Y") if column.dtype == pl.Date else column.cast(pl.String)
        values = text.drop_nulls().unique().to_list()
        known = self._names(channel, values)
        names = [known.get(value, value) for value in values]
        # Two areas of one name must stay two bars.
        shared = set(pl.Series(names).filter(pl.Series(names).is_duplicated())) if names else set()
        distinct = [f"{n} ({v})" if n in shared and n != v else n for v, n in zip(values, names, strict=True)]
        unnamed = word(say("chart-no-value"), self.voice)
        self.data = self.data.with_columns(text.replace(values, distinct).fill_null(unnamed))

    def are_years(self, channel: str) -> bool:
        column = self.data[channel]
        may_be = channel == "x" or self.columns[channel].role is Role.TIME
        return may_be and column.dtype.is_integer() and bool(column.is_between(1800, 2100).all())

    def axis(self, channel: str) -> Spec:
        column, base = self.data[channel], {"field": channel, "title": self.title(channel)}
        ticks = {"tickCount": {"expr": "narrow ? 4 : 8"}}
        if column.dtype in (pl.Date, pl.Datetime):
            axis = {"format": _TIME_FORMAT, "grid": False} | ticks
            return base | {"type": "temporal", "scale": {"type": "utc"}, "axis": axis}
        if not column.dtype.is_numeric():
            slanted = {"labelAngle": -45, "labelOverlap": "parity", "labelLimit": 140}
            return base | {"type": "ordinal", "sort": None, "axis": slanted}
        whole = {"tickMinStep": 1} if column.dtype.is_integer() else {}
        digits = {"format": "d" if self.are_years(channel) else NUMBER_FORMAT}
        return base | {"type": "quantitative", "axis": digits | ticks | whole}

    def own_colours(self, channel: str) -> tuple[list[str], dict[str, str]]:
        """The channel's labels in the order of its values, and the colours that they were given or have by custom."""
        order = self.data[channel].arg_sort() if channel != "x" else None
        self.as_labels(channel)
        labels = self.data[channel] if order is None else self.data[channel].gather(order)
        values, chosen = labels.unique(maintain_order=True).to_list(), self.drawing.colors
        if isinstance(chosen, Mapping) and (unused := [v for v in chosen if squash(v) not in map(squash, values)]):
            self.remarks.append(note("colours-not-used", values=listed(unused), known=listed(values, 12)))
        return values, own_colours(values, chosen)

    def colors(self, channel: str = "color") -> Spec:
        if channel not in self.data:
            single = self.drawing.colors
            return {"color": {"value": single[0]}} if single and not isinstance(single, Mapping) else {}
        column = self.data[channel]
        encoding: Spec = {"field": channel, "title": self.title(channel)}
        if channel == "color" and column.dtype.is_numeric() and column.n_unique() > len(PALETTE):
            scale = {"range": stops} if (stops := ramp(self.drawing.colors)) else {"scheme": "viridis"}
            legend = {"format": "d" if self.are_years(channel) else NUMBER_FORMAT}
            return {"color": encoding | {"type": "quantitative", "scale": scale, "legend": legend}}
        if column.n_unique() > len(PALETTE):
            raise TooLarge(
                "chart-too-many-colours", name=self.columns[channel].name, count=column.n_unique(), most=len(PALETTE)
            )
        values, own = self.own_colours(channel)
        scale = {"domain": values, "range": completed(values, own)}
        return {"color": encoding | {"type": "nominal", "scale": scale, "legend": {"labelExpr": SHORTENED}}}

    def tell(self, channel: str) -> Spec:
        """A line of the tooltip."""
        column = self.data[channel]
        if column.dtype == pl.Date:
            form = "month" if (column.dt.day() == 1).all() else "date"
        elif column.dtype == pl.Datetime:
            form = "timestamp"
        else:
            form = "number" if column.dtype.is_numeric() and not self.are_years(channel) else "text"
        return {"field": channel, "label": self.title(channel), "form": form}

    def tooltip(self, channels: tuple[str, ...] = ("name", "label", "x", "color", "y")) -> list[Spec]:
        lines = {self.columns[c].name: self.tell(c) for c in channels if c in self.data and c in self.columns}
        return list(lines.values())

    def values(self) -> Spec:
        times = pl.col(pl.Date, pl.Datetime).cast(pl.Datetime).dt.to_string("%Y-%m-%dT%H:%M:%SZ")
        return {"values": self.data.with_columns(times, pl.col(pl.Time).cast(pl.String)).to_dicts()}
