"""Vega-Lite specs for every kind of chart but the map. Data goes in under our own field names, never the user's."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

from app.berlin.districts import DISTRICTS, district_id
from app.charts.gaps import with_gaps_left_open
from app.charts.style import HEIGHT, NUMBER_FORMAT, PALETTE, Spec, label
from app.core.columns import Area, AreaKind, Column, Role
from app.core.failures import Invalid, TooLarge
from app.core.remarks import Remark, warning

Kind = Literal["bar", "line", "area", "scatter", "histogram", "pie", "map"]

_MOST_BARS = 100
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


@dataclass(frozen=True)
class Drawing:
    kind: Kind
    x: str
    y: str | None = None
    color: str | None = None
    title: str | None = None


@dataclass
class Plot:
    """A result's columns as x, y and color, with what was noticed on the way."""

    data: pl.DataFrame
    columns: dict[str, Column]
    remarks: list[Remark]
    grey: str = ""
    """What the footer says of areas without data."""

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

    def as_labels(self, channel: str) -> None:
        column = self.data[channel]
        text = column.dt.to_string("%d.%m.%Y") if column.dtype == pl.Date else column.cast(pl.String)
        described = self.columns[channel]
        if described.area == Area(AreaKind.BEZIRK):
            districts = {value: district_id(value) for value in text.drop_nulls().unique()}
            text = text.replace({value: _DISTRICT_NAMES[key] for value, key in districts.items() if key})
        self.data = self.data.with_columns(text.fill_null("(ohne Angabe)"))

    def axis(self, channel: str) -> Spec:
        column, base = self.data[channel], {"field": channel, "title": label(self.columns[channel])}
        if column.dtype in (pl.Date, pl.Datetime):
            return base | {
                "type": "temporal",
                "scale": {"type": "utc"},
                "axis": {"format": _TIME_FORMAT, "tickCount": 10, "grid": False},
            }
        if not column.dtype.is_numeric():
            return base | {"type": "ordinal", "sort": None, "axis": {"labelAngle": -45, "labelOverlap": "parity"}}
        are_years = column.dtype.is_integer() and column.is_between(1800, 2100).all() and channel == "x"
        steps = {"tickMinStep": 1} if column.dtype.is_integer() else {}
        return base | {
            "type": "quantitative",
            "axis": {"format": "d" if are_years else NUMBER_FORMAT, "tickCount": 8} | steps,
        }

    def colors(self, channel: str = "color") -> Spec:
        if channel not in self.data:
            return {}
        column = self.data[channel]
        encoding: Spec = {"field": channel, "title": label(self.columns[channel])}
        if channel == "color" and column.dtype.is_numeric() and column.n_unique() > len(PALETTE):
            return {
                "color": encoding
                | {"type": "quantitative", "scale": {"scheme": "viridis"}, "legend": {"format": NUMBER_FORMAT}}
            }
        if column.n_unique() > len(PALETTE):
            raise TooLarge(
                "chart-too-many-colours", name=self.columns[channel].name, count=column.n_unique(), most=len(PALETTE)
            )
        self.as_labels(channel)
        return {"color": encoding | {"type": "nominal"}}

    def values(self) -> Spec:
        times = pl.col(pl.Date, pl.Datetime).cast(pl.Datetime).dt.to_string("%Y-%m-%dT%H:%M:%SZ")
        return {"values": self.data.with_columns(times, pl.col(pl.Time).cast(pl.String)).to_dicts()}


def _bar(plot: Plot) -> Spec:
    plot.need_numbers("y")
    plot.drop_gaps("y")
    plot.need_one_row_each("x", "color")
    bars = plot.data["x"].n_unique()
    if bars > _MOST_BARS:
        raise TooLarge("chart-too-many-bars", count=bars, most=_MOST_BARS)
    x = plot.data["x"]
    # Years, hours and months have an order of their own; everything else is ranked.
    ordered = (x.dtype != pl.String and plot.columns["x"].role is not Role.KEY) or (
        x.dtype == pl.String and x.str.contains(r"^(19|20)\d\d\b").all()
    )
    plot.data = (
        plot.data.sort("x")
        if ordered
        else plot.data.sort(pl.col("y").sum().over("x"), descending=True, maintain_order=True)
    )
    plot.as_labels("x")
    colors = plot.colors()
    amount, category = (
        plot.axis("y"),
        {"field": "x", "type": "nominal", "sort": None, "title": label(plot.columns["x"])},
    )
    groups = plot.data["color"].n_unique() if plot.data["x"].is_duplicated().any() else 1
    if ordered:
        # Side by side, not stacked: rates and means must not be added up.
        offset = {"xOffset": {"field": "color"}} if groups > 1 else {}
        slanted = {
            "labelAngle": 0 if bars * plot.data["x"].str.len_chars().to_numpy().max() < 80 else -45,
            "labelOverlap": "parity",
        }
        return {"mark": "bar", "encoding": {"x": category | {"axis": slanted}, "y": amount} | colors | offset}
    offset = {"yOffset": {"field": "color"}} if groups > 1 else {}
    largest = plot.data["y"].abs().to_numpy().max()
    digits = ",.0f" if plot.data["y"].dtype.is_integer() or largest >= 1000 else ",.2f" if largest >= 0.5 else ".2r"
    numbers = {
        "mark": {"type": "text", "align": "left", "dx": 4, "color": "#333"},
        "encoding": {"text": {"field": "y", "format": digits}},
    }
    return {
        "height": min(2_400, bars * max(26 if bars < 30 else 16, 19 * groups)),
        "encoding": {"y": category | {"title": None, "axis": {"ticks": False, "labelPadding": 6}}, "x": amount}
        | offset,
        "layer": [{"mark": "bar", "encoding": colors}, *([numbers] if (plot.data["y"] >= 0).all() else [])],
    }


def _line(plot: Plot, mark: str) -> Spec:
    plot.need_numbers("y")
    plot.drop_gaps("x")
    plot.need_one_row_each("x", "color")
    plot.data = (
        plot.data.sort("x")
        if plot.data["x"].dtype != pl.String or plot.data["x"].str.contains(r"^\d{4}").all()
        else plot.data
    )
    plot.data, gaps = with_gaps_left_open(plot.data)
    plot.remarks += gaps
    pieces = {"detail": {"field": "piece"}} if gaps else {}
    if gaps and plot.data["x"].dtype == pl.String:
        # On an axis of labels, the missing periods would take no room.
        digits = pl.col("x").str.replace("-", "")
        is_years = (plot.data["x"].str.len_bytes() == 4).all()
        plot.data = plot.data.with_columns(digits.cast(pl.Int64) if is_years else (digits + "01").str.to_date("%Y%m%d"))
    colors, x = plot.colors(), plot.axis("x")
    if x["type"] == "quantitative":
        x["scale"] = {"zero": False, "nice": False}
    style = (
        {"point": plot.data.height <= 60, "strokeWidth": 2.2 if plot.data.height < 500 else 1}
        if mark == "line"
        else {"opacity": 0.85}
    )
    # A stacked area would otherwise fall to zero wherever one of its pieces is not.
    unfilled = {"impute": None} if gaps and mark == "area" else {}
    return {"mark": {"type": mark} | style, "encoding": {"x": x, "y": plot.axis("y") | unfilled} | colors | pieces}


def _scatter(plot: Plot) -> Spec:
    plot.need_numbers("y")
    plot.drop_gaps("x", "y")
    axes = {channel: {"scale": {"zero": False, "padding": 12}} | plot.axis(channel) for channel in ("x", "y")}
    few = plot.data.height < 100
    return {
        "mark": {"type": "circle", "size": 90 if few else 28, "opacity": 0.85 if few else 0.5},
        "encoding": axes | plot.colors(),
    }


def _histogram(plot: Plot) -> Spec:
    plot.need_numbers("x")
    plot.drop_gaps("x")
    count: Spec = {
        "aggregate": "count",
        "title": "Anzahl",
        "type": "quantitative",
        "axis": {"format": NUMBER_FORMAT, "tickMinStep": 1},
    }
    if "y" in plot.data:
        plot.need_numbers("y")
        count = plot.axis("y") | {"aggregate": "sum"}
    bins = {"maxbins": 30} | ({"minstep": 1} if plot.data["x"].dtype.is_integer() else {})
    return {"mark": "bar", "encoding": {"x": plot.axis("x") | {"bin": bins}, "y": count} | plot.colors()}


def _pie(plot: Plot) -> Spec:
    plot.need_numbers("y")
    plot.drop_gaps("y")
    plot.need_one_row_each("x")
    if (plot.data["y"] < 0).any() or not plot.data["y"].sum():
        raise Invalid("pie-needs-positive-values")
    plot.data = (
        plot.data.sort("y", descending=True).with_columns(share=pl.col("y") / pl.col("y").sum()).with_row_index("rank")
    )
    color = plot.colors("x")["color"] | {"sort": None}
    shares = {"text": {"condition": {"test": "datum.share >= 0.03", "field": "share", "format": ".1%"}, "value": ""}}
    return {
        "width": HEIGHT + 60,
        "encoding": {"theta": {"field": "y", "type": "quantitative", "stack": True}, "order": {"field": "rank"}},
        "layer": [
            {"mark": {"type": "arc", "outerRadius": 165, "stroke": "white"}, "encoding": {"color": color}},
            {"mark": {"type": "text", "radius": 188, "fontSize": 12, "color": "#333"}, "encoding": shares},
        ],
    }


def plot_spec(kind: Kind, plot: Plot) -> Spec:
    builders = {"bar": _bar, "scatter": _scatter, "histogram": _histogram, "pie": _pie}
    spec = builders[kind](plot) if kind in builders else _line(plot, kind)
    return spec | {"data": plot.values()}
