"""What all charts share: German labels and numbers, a colour-blind-safe palette, a title and a source line."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from app.core.columns import Column
from app.core.messages import say
from app.readers.meaning.units import unit_in_header
from app.wording import Voice, word

Spec = dict[str, Any]

WIDTH, HEIGHT = 680, 400
# Okabe and Ito's colours, then four of Paul Tol's: twelve, one for each Bezirk.
PALETTE = [
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000",
    "#332288", "#999933", "#882255", "#999999",
]  # fmt: skip
NUMBER_FORMAT = ",.10~r"
_MONTHS = [
    "Januar",
    "Februar",
    "März",
    "April",
    "Mai",
    "Juni",
    "Juli",
    "August",
    "September",
    "Oktober",
    "November",
    "Dezember",
]
_DAYS = ["Sonntag", "Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag"]
_COUNTS = {"n", "count", "count_star()"}
_AGGREGATES = {"sum": "Summe", "median": "Median", "avg": "Mittel", "mean": "Mittel"}
_LOWER_CASE = {"je", "pro", "in", "im", "am", "und", "der", "des", "von", "nach", "m²", "km²", "m", "km", "ha"}
_TEXT = {
    "labelFontSize": 12,
    "titleFontSize": 13,
    "labelColor": "#333",
    "titleColor": "#333",
    "titleFontWeight": "normal",
}
_CONFIG = {
    "font": "Liberation Sans, Arial, sans-serif",
    "view": {"stroke": None},
    "mark": {"color": PALETTE[0]},
    "range": {"category": PALETTE},
    "axis": _TEXT
    | {"gridColor": "#e6e6e6", "domainColor": "#999", "tickColor": "#999", "labelLimit": 420, "titlePadding": 10},
    "legend": _TEXT | {"labelLimit": 240, "titleLimit": 240},
    "locale": {
        "number": {"decimal": ",", "thousands": ".", "grouping": [3], "currency": ["", " €"]},
        "time": {
            "dateTime": "%A, %e. %B %Y, %X",
            "date": "%d.%m.%Y",
            "time": "%H:%M:%S",
            "periods": ["", ""],
            "days": _DAYS,
            "shortDays": [day[:2] for day in _DAYS],
            "months": _MONTHS,
            "shortMonths": [month[:3] for month in _MONTHS],
        },
    },
}


def _tidy(name: str) -> str:
    """A column's name as a reader would like it."""
    if name.lower() in _COUNTS:
        return "Anzahl"
    text = re.sub(r"\b(k?m)2\b", r"\1²", name.replace("_", " "))
    if (name.isupper() and len(name) > 4) or (name.islower() and "_" in name):
        text = " ".join(word if word in _LOWER_CASE else word.capitalize() for word in text.lower().split())
    return text if text.startswith(("m²", "km²")) else text[:1].upper() + text[1:]


def label(column: Column) -> str:
    if aggregate := re.fullmatch(rf'({"|".join(_AGGREGATES)})\("?(.+?)"?\)', column.name):
        return f"{label(replace(column, name=aggregate[2]))} ({_AGGREGATES[aggregate[1]]})"
    # A name with spaces was chosen to be read.
    if column.area and " " not in column.name:
        return word(say("area-kind", kind=column.area.kind.value), Voice.GERMAN)
    text = word(column.label, Voice.GERMAN) or _tidy(column.name)
    return (
        f"{text} in {column.unit}"
        if column.unit and not unit_in_header(text) and column.unit not in text.split()
        else text
    )


def published(chart: Spec, title: str, footer: Sequence[str]) -> Spec:
    lines = [line for text in footer for line in textwrap.wrap(text, 125, max_lines=3, placeholder=" …")]
    source = {
        "text": lines,
        "orient": "bottom",
        "anchor": "start",
        "frame": "bounds",
        "fontSize": 11,
        "fontWeight": "normal",
        "color": "#666",
        "offset": 16,
    }
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "title": {
            "text": textwrap.wrap(title, 70, max_lines=3, placeholder=" …"),
            "anchor": "start",
            "fontSize": 19,
            "offset": 16,
        },
        "vconcat": [{"width": WIDTH, "height": HEIGHT, "title": source} | chart],
        "padding": 20,
        "background": "white",
        "config": _CONFIG,
    }
