"""What all charts share: type, numbers in the reader's language, a title and a source line."""

import textwrap
from collections.abc import Sequence
from typing import Any

from babel import Locale

from app.charts.colours import PALETTE
from app.charts.drawing import Language

Spec = dict[str, Any]

WIDTH, HEIGHT = 680, 400
NUMBER_FORMAT = ",.10~r"
DATA_MARK = "values"
"""The name of the mark whose items a browser describes on hover, tap and focus."""
_INK = "#333"
_TEXT = {
    "labelFontSize": 12,
    "titleFontSize": 13,
    "labelColor": _INK,
    "titleColor": _INK,
    "titleFontWeight": "normal",
}
# Every colour that is not data is here, so that a browser can replace them all for its dark mode.
_CONFIG = {
    "font": "Liberation Sans, Arial, sans-serif",
    # Vega's descriptions put titles into expressions unescaped.
    "aria": False,
    "view": {"stroke": None},
    "mark": {"color": PALETTE[0]},
    "text": {"color": _INK},
    "range": {"category": PALETTE},
    "axis": _TEXT
    | {"gridColor": "#e6e6e6", "domainColor": "#999", "tickColor": "#999", "labelLimit": 420, "titlePadding": 10},
    "legend": _TEXT | {"labelLimit": 240, "titleLimit": 240},
    "style": {
        "land": {"color": "#f3f3f3", "stroke": "#999"},
        "border": {"color": "#444"},
        "blank": {"color": "#d4d4d4"},
        "seam": {"stroke": "#fff"},
        "halo": {"stroke": "#fff"},
        "trend": {"color": _INK},
    },
}


def _locale(language: Language) -> Spec:
    locale, is_german = Locale(language), language == "de"
    days, months = locale.days["format"], locale.months["stand-alone"]
    from_sunday = (6, *range(6))
    return {
        "number": {
            "decimal": "," if is_german else ".",
            "thousands": "." if is_german else ",",
            "grouping": [3],
            "currency": ["", " €"],
        },
        "time": {
            "dateTime": "%A, %e. %B %Y, %X",
            "date": "%d.%m.%Y",
            "time": "%H:%M:%S",
            "periods": ["", ""],
            "days": [days["wide"][day] for day in from_sunday],
            "shortDays": [days["short"][day] for day in from_sunday],
            "months": [months["wide"][month] for month in range(1, 13)],
            "shortMonths": [months["abbreviated"][month] for month in range(1, 13)],
        },
    }


def _lines(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, max_lines=3, placeholder=" …")


def published(
    chart: Spec, title: str, subtitle: str, footer: Sequence[str], language: Language, for_browsers: Spec
) -> Spec:
    source = {
        "text": [line for text in footer for line in _lines(text, 125)],
        "orient": "bottom",
        "anchor": "start",
        "frame": "bounds",
        "fontSize": 11,
        "fontWeight": "normal",
        "color": "#666",
        "offset": 16,
    }
    heading: Spec = {"text": _lines(title, 70), "anchor": "start", "fontSize": 19, "offset": 16}
    if subtitle:
        heading |= {"subtitle": _lines(subtitle, 105), "subtitleFontSize": 14, "subtitleColor": "#555"}
        heading |= {"subtitlePadding": 7}
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "title": heading,
        "params": [{"name": "narrow", "value": False}],
        "vconcat": [{"width": WIDTH, "height": HEIGHT} | ({"title": source} if footer else {}) | chart],
        "padding": 20,
        "background": "white",
        "config": _CONFIG | {"locale": _locale(language)},
        "usermeta": {"title": title, "subtitle": subtitle, "footer": footer, "language": language} | for_browsers,
    }
