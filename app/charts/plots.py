"""Vega-Lite specs for every kind of chart but the map."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from app.charts.colours import PALETTE
from app.charts.gaps import with_gaps_left_open
from app.charts.labels import data_labels, text_layers
from app.charts.plot import SHORTENED, Plot
from app.charts.style import DATA_MARK, HEIGHT, NUMBER_FORMAT, WIDTH, Spec
from app.core.columns import Role
from app.core.failures import Invalid, TooLarge
from app.core.messages import say
from app.core.remarks import note
from app.wording import word

_MOST_BARS = 100
_FEWEST_FOR_A_TREND = 3


def _has_own_order(plot: Plot) -> bool:
    """Years, hours and months have; everything else is ranked."""
    x, column = plot.data["x"], plot.columns["x"]
    if x.dtype == pl.String:
        return column.role is Role.TIME or bool(x.str.contains(r"^(19|20)\d\d\b").all())
    return column.role is not Role.KEY and not column.codes


def _in_order(plot: Plot) -> None:
    """Names, such as those of months, stay as the query ordered them."""
    x = plot.data["x"]
    if x.dtype != pl.String or x.str.contains(r"^\d{4}").all():
        plot.data = plot.data.sort("x")


def _rank(plot: Plot) -> None:
    plot.data = plot.data.sort(pl.col("y").sum().over("x"), descending=True, maintain_order=True)
    ranked, most = plot.data["x"].unique(maintain_order=True), plot.drawing.most_bars
    if most and len(ranked) > most:
        plot.data = plot.data.filter(pl.col("x").is_in(ranked.head(most).implode(), nulls_equal=True))
        plot.captions.append(say("caption-top", count=most, total=len(ranked)))


def _bar_colours(plot: Plot) -> Spec:
    """Without series, bars are of one colour, but for parties and those that were given one."""
    chosen = plot.drawing.colors
    if "color" in plot.data or (chosen and not isinstance(chosen, Mapping) and len(chosen) == 1):
        plot.as_labels("x")
        return plot.colors()
    values, own = plot.own_colours("x")
    scale = {"domain": values, "range": [own.get(value, "#999999" if own else PALETTE[0]) for value in values]}
    return {"color": {"field": "x", "type": "nominal", "scale": scale, "legend": None}} if own else {}


def _digits(amounts: pl.Series) -> str:
    """No more decimals than the values have, or than matter beside the largest."""
    values = amounts.cast(pl.Float64).to_numpy()
    if (largest := abs(values).max()) < 0.5:
        return ".2r"
    most = 0 if largest >= 1_000 else 2
    return f",.{next((count for count in range(most) if (values.round(count) == values).all()), most)}f"


def _bar(plot: Plot) -> Spec:
    plot.need_numbers("y")
    plot.drop_gaps("y")
    plot.need_one_row_each("x", "color")
    if is_ordered := _has_own_order(plot):
        _in_order(plot)
    else:
        _rank(plot)
    if (bars := plot.data["x"].n_unique()) > _MOST_BARS:
        raise TooLarge("chart-too-many-bars", count=bars, most=_MOST_BARS)
    if plot.data["x"].dtype == pl.Date and (plot.data["x"].dt.day() == 1).all():
        plot.data = plot.data.with_columns(pl.col("x").dt.to_string("%m/%Y"))
    colors, amount = _bar_colours(plot), plot.axis("y")
    category = {"field": "x", "type": "nominal", "sort": None, "title": plot.title("x")}
    # Side by side, not stacked: rates and means must not be added up.
    groups = plot.data["color"].n_unique() if plot.data["x"].is_duplicated().any() else 1
    beside = {"field": "color", "sort": colors["color"]["scale"].get("domain")} if groups > 1 else None
    if is_ordered:
        letters = bars * plot.data["x"].str.len_chars().to_numpy().max()
        axis = {"labelAngle": 0 if letters < 80 else -45, "labelOverlap": "parity", "labelSeparation": 4}
        encoding = {"x": category | {"axis": axis}, "y": amount} | colors | ({"xOffset": beside} if beside else {})
        return {"name": DATA_MARK, "mark": "bar", "encoding": encoding}
    numbers = {
        "mark": {"type": "text", "align": "left", "dx": 4},
        "encoding": {"text": {"field": "y", "format": _digits(plot.data["y"])}},
    }
    names = category | {"title": None, "axis": {"ticks": False, "labelPadding": 6, "labelExpr": SHORTENED}}
    plot.layout = "ranking"
    return {
        "height": min(2_400, bars * max(26 if bars < 30 else 16, 19 * groups)),
        "encoding": {"y": names, "x": amount} | ({"yOffset": beside} if beside else {}),
        "layer": [
            {"name": DATA_MARK, "mark": "bar", "encoding": colors},
            *([numbers] if (plot.data["y"] >= 0).all() else []),
        ],
    }


def _line(plot: Plot) -> Spec:
    mark = plot.drawing.kind
    plot.need_numbers("y")
    plot.drop_gaps("x")
    plot.need_one_row_each("x", "color")
    _in_order(plot)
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
    encoding = {"x": x, "y": plot.axis("y") | unfilled} | colors | pieces
    return {"name": DATA_MARK, "mark": {"type": mark} | style, "encoding": encoding}


def _trend(plot: Plot, axes: Spec) -> Spec:
    """By least squares, over all points."""
    plot.need_numbers("x")
    x, y = (plot.data[channel].cast(pl.Float64).to_numpy() for channel in "xy")
    if len(x) < _FEWEST_FOR_A_TREND or not np.ptp(x) or not np.ptp(y):
        raise Invalid("trend-needs-spread", fewest=_FEWEST_FOR_A_TREND)
    line, r = np.polynomial.Polynomial.fit(x, y, 1), round(float(np.corrcoef(x, y)[0, 1]), 2)
    plot.captions.append(say("caption-trend", r=r, count=len(x)))
    plot.remarks.append(note("caption-trend", r=r, count=len(x)))
    ends = [{"x": float(end), "y": float(line(end))} for end in (x.min(), x.max())]
    mark = {"type": "line", "style": "trend", "strokeDash": [6, 4], "strokeWidth": 1.5}
    return {"data": {"values": ends}, "mark": mark, "encoding": axes}


def _point_labels(plot: Plot, axes: Spec) -> list[Spec]:
    places = pl.DataFrame(plot.values()["values"], infer_schema_length=None).select("x", "y")
    x = plot.data["x"].rank("dense") if plot.data["x"].dtype == pl.String else plot.data["x"].to_physical()
    spots = np.column_stack([x.cast(pl.Float64), plot.data["y"].cast(pl.Float64)])
    pixels = (spots - spots.min(axis=0)) / np.maximum(np.ptp(spots, axis=0), 1e-12) * (0.9 * WIDTH, 0.9 * HEIGHT)
    return text_layers(data_labels(plot, places, pixels), axes, dy=-12)


def _scatter(plot: Plot) -> Spec:
    plot.need_numbers("y")
    plot.drop_gaps("x", "y")
    margins = {"x": 50 if "label" in plot.data else 12, "y": 20}
    axes = {own: {"scale": {"zero": False, "padding": margin}} | plot.axis(own) for own, margin in margins.items()}
    few = plot.data.height < 100
    points = {
        "name": DATA_MARK,
        "mark": {"type": "circle", "size": 90 if few else 28, "opacity": 0.85 if few else 0.5},
        "encoding": axes | plot.colors(),
    }
    over = [_trend(plot, axes)] if plot.drawing.trend else []
    over += _point_labels(plot, axes) if "label" in plot.data else []
    if "name" in plot.data:
        plot.as_labels("name")
    return {"layer": [points, *over]} if over else points


def _histogram(plot: Plot) -> Spec:
    plot.need_numbers("x")
    plot.drop_gaps("x")
    count: Spec = {
        "aggregate": "count",
        "title": word(say("chart-count"), plot.voice),
        "type": "quantitative",
        "axis": {"format": NUMBER_FORMAT, "tickMinStep": 1},
    }
    if "y" in plot.data:
        plot.need_numbers("y")
        count = plot.axis("y") | {"aggregate": "sum"}
    bins = {"maxbins": 30} | ({"minstep": 1} if plot.data["x"].dtype.is_integer() else {})
    encoding = {"x": plot.axis("x") | {"bin": bins}, "y": count} | plot.colors()
    # The names that Vega-Lite gives to what it computes.
    start = "bin_" + "_".join(f"{name}_{value}" for name, value in bins.items()) + "_x"
    plot.told = [
        plot.tell("x") | {"field": start, "end": f"{start}_end"},
        *plot.tooltip(("color",)),
        {"field": "sum_y" if "y" in plot.data else "__count", "label": count["title"], "form": "number"},
    ]
    return {"name": DATA_MARK, "mark": "bar", "encoding": encoding}


def _pie(plot: Plot) -> Spec:
    plot.need_numbers("y")
    plot.drop_gaps("y")
    plot.need_one_row_each("x")
    if (plot.data["y"] < 0).any() or not plot.data["y"].sum():
        raise Invalid("pie-needs-positive-values")
    plot.data = (
        plot.data.sort("y", descending=True).with_columns(share=pl.col("y") / pl.col("y").sum()).with_row_index("rank")
    )
    color = plot.colors("x")["color"]
    shares = {"text": {"condition": {"test": "datum.share >= 0.03", "field": "share", "format": ".1%"}, "value": ""}}
    plot.layout = "round"
    plot.told = [*plot.tooltip(), {"field": "share", "label": word(say("chart-share"), plot.voice), "form": "share"}]
    slices = {"type": "arc", "style": "seam", "outerRadius": {"expr": "narrow ? 105 : 165"}}
    return {
        "width": HEIGHT + 60,
        "encoding": {"theta": {"field": "y", "type": "quantitative", "stack": True}, "order": {"field": "rank"}},
        "layer": [
            {"name": DATA_MARK, "mark": slices, "encoding": {"color": color}},
            {"mark": {"type": "text", "radius": {"expr": "narrow ? 126 : 188"}, "fontSize": 12}, "encoding": shares},
        ],
    }


_BUILDERS = {"bar": _bar, "line": _line, "area": _line, "scatter": _scatter, "histogram": _histogram, "pie": _pie}


def plot_spec(plot: Plot) -> Spec:
    return _BUILDERS[plot.drawing.kind](plot) | {"data": plot.values()}
