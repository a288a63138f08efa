"""Text in a picture: as many labels as fit without covering each other."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from babel.numbers import format_decimal
from numpy.typing import NDArray

from app.charts.plot import Plot
from app.charts.style import Spec
from app.core.remarks import note
from app.core.spelling import shorten

_FONT_PX, _LETTER_PX, _LINE_PX = 11, 5.7, 13
_LONGEST = 28
_MOST_TRIED = 600
# A picture on a phone is about this much smaller, and its type is not.
_ON_A_PHONE = 0.42


def in_two_lines(name: str) -> str:
    """Berlin's double names are wider than the areas that bear them."""
    return re.sub(r"(?<=[^\W\d]{4})-(?=[^\W\d]{4})", "-\n", name, count=1)


def label_texts(plot: Plot) -> list[str]:
    column = plot.data["label"]
    if not column.dtype.is_numeric() or plot.columns["label"].area or plot.are_years("label"):
        plot.as_labels("label")
        return [shorten(text, _LONGEST) for text in plot.data["label"]]
    largest = float(column.abs().fill_null(0).to_numpy().max())
    pattern = "#,##0" if largest >= 100 else "#,##0.#" if largest >= 5 else "@@"
    return ["" if value is None else format_decimal(value, pattern, plot.drawing.language) for value in column]


def _fitting(texts: Sequence[str], pixels: NDArray[np.float64], order: Sequence[int]) -> list[int]:
    blocks = [text.split("\n") for text in texts]
    halves = np.array([(max(map(len, lines)) * _LETTER_PX, len(lines) * _LINE_PX) for lines in blocks]) / 2
    kept: list[int] = []
    for at in order:
        if texts[at] and not (abs(pixels[kept] - pixels[at]) < halves[kept] + halves[at]).all(axis=1).any():
            kept.append(at)
    return kept


def placed(texts: Sequence[str], places: pl.DataFrame, pixels: NDArray[np.float64]) -> list[Spec]:
    """`places` has x and y as the spec does. Outliers come first, since they are what a reader asks about."""
    order = np.argsort(-np.hypot(*(pixels - np.median(pixels, axis=0)).T), kind="stable")[:_MOST_TRIED].tolist()
    wide = _fitting(texts, pixels, order)
    narrow = set(_fitting(texts, pixels * _ON_A_PHONE, wide))
    return [places.row(at, named=True) | {"text": texts[at], "on_phones": at in narrow} for at in wide]


def data_labels(plot: Plot, places: pl.DataFrame, pixels: NDArray[np.float64]) -> list[Spec]:
    texts = [in_two_lines(text) if plot.layout == "map" else text for text in label_texts(plot)]
    shown = placed(texts, places, pixels)
    if left_out := sum(map(bool, texts)) - len(shown):
        plot.remarks.append(note("labels-left-out", count=left_out))
    return shown


def text_layers(labels: list[Spec], position: Spec, **style: object) -> list[Spec]:
    """The text, on a halo that keeps it readable over any colour."""
    layer = {
        "data": {"values": labels},
        "transform": [{"filter": "datum.on_phones || !narrow"}],
        "encoding": position | {"text": {"field": "text"}},
    }
    mark = {"type": "text", "fontSize": _FONT_PX, "lineBreak": "\n", "lineHeight": _LINE_PX - 1} | style
    halo = {"style": "halo", "strokeWidth": 3, "strokeJoin": "round"}
    return [layer | {"mark": mark | halo}, layer | {"mark": mark}]
