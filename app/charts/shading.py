"""The colours of a map's amounts: a continuous scale, or classes."""

from bisect import bisect_right
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context

import numpy as np
import polars as pl
from babel.numbers import format_decimal

from app.charts.colours import ABOVE_ZERO, BELOW_ZERO, RISING, ramp, steps
from app.charts.plot import Plot
from app.charts.style import Spec
from app.core.messages import say
from app.wording import word

_MOST_DIGITS, _MAY_MOVE = 12, 0.05


def _quantiles(amounts: pl.Series, classes: int) -> list[float]:
    """Breaks with as few digits as leave nearly all places in their class."""
    known = amounts.drop_nulls().cast(pl.Float64).to_numpy()
    exact = np.unique(np.quantile(known, np.linspace(0, 1, classes + 1)[1:-1], method="higher"))
    exact = exact[exact > known.min()]
    for digits in range(2, _MOST_DIGITS):
        rounded = sorted({float(Context(digits, ROUND_FLOOR).create_decimal(str(value))) for value in exact})
        moved = np.searchsorted(rounded, known, "right") != np.searchsorted(exact, known, "right")
        if len(rounded) == len(exact) and moved.mean() <= _MAY_MOVE:
            return rounded
    return [float(value) for value in exact]


def _class_colours(breaks: Sequence[float], plot: Plot, diverges: bool) -> list[str]:
    stops = ramp(plot.drawing.colors)
    if stops or not diverges or 0 not in breaks:
        return steps(stops or RISING, len(breaks) + 1)
    below = breaks.index(0) + 1
    return steps(BELOW_ZERO, below) + steps(ABOVE_ZERO[::-1], len(breaks) + 1 - below)[::-1]


def _in_classes(plot: Plot, channel: str, breaks: Sequence[float], diverges: bool) -> Spec:
    ends = [format_decimal(value, locale=plot.drawing.language, decimal_quantization=False) for value in breaks]
    names = [
        word(say("class-range", side=side, start=start, end=end), plot.voice)
        for side, start, end in zip(
            ["low", *["middle"] * (len(ends) - 1), "high"], ["", *ends], [*ends, ""], strict=True
        )
    ]
    classes = [None if value is None else names[bisect_right(breaks, value)] for value in plot.data[channel]]
    plot.data = plot.data.with_columns(pl.Series("class", classes, pl.String))
    scale = {"domain": names, "range": _class_colours(breaks, plot, diverges)}
    legend = {"symbolType": "square", "symbolSize": 200, "symbolOpacity": 1}
    return {"field": "class", "type": "ordinal", "title": plot.title(channel), "scale": scale, "legend": legend}


def shading(plot: Plot, channel: str) -> Spec:
    """The colour encoding of a channel, be it amounts or names."""
    amounts, classes = plot.data[channel], plot.drawing.classes
    is_amount = amounts.dtype.is_numeric() and not plot.columns[channel].codes
    if not is_amount or (channel == "color" and not classes):
        return dict(plot.colors(channel)["color"])
    diverges = bool((amounts < 0).any() and (amounts > 0).any())
    if isinstance(classes, int) and (breaks := _quantiles(amounts, classes)):
        if diverges:
            breaks[int(np.argmin(np.abs(breaks)))] = 0
        else:
            plot.captions.append(say("caption-quantiles"))
        return _in_classes(plot, channel, breaks, diverges)
    if isinstance(classes, Sequence):
        return _in_classes(plot, channel, sorted(set(classes)), diverges)
    usual: Spec = {"scheme": "blueorange", "domainMid": 0} if diverges else {"scheme": "yellowgreenblue"}
    ticks = {"expr": "narrow ? 3 : 5"}
    return {
        "field": channel,
        "type": "quantitative",
        "title": plot.title(channel),
        "scale": {"range": stops} if (stops := ramp(plot.drawing.colors)) else usual,
        "legend": {"format": "d" if plot.are_years(channel) else ",.6~r", "gradientLength": 240, "tickCount": ticks},
    }
