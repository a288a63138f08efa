"""Columns and pictures as a reader would like them named."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from app.charts.drawing import Drawing, Language
from app.core.columns import Column
from app.core.messages import say
from app.readers.meaning.units import unit_in_header
from app.wording import Voice, word

_COUNTS = {"n", "count", "count_star()"}
_AGGREGATE = re.compile(r'(sum|median|avg|mean)\("?(.+?)"?\)')
# Columns that the readers add, under English names.
_SECTION, _NUMBER_TWIN = re.compile(r"section(?:_(\d+))?"), re.compile(r"(.+) \(number\)")
_LOWER_CASE = {"je", "pro", "in", "im", "am", "und", "der", "des", "von", "nach", "m²", "km²", "m", "km", "ha"}


def tidy(name: str) -> str:
    text = re.sub(r"\b(k?m)2\b", r"\1²", name.replace("_", " "))
    if (name.isupper() and len(name) > 4) or (name.islower() and "_" in name):
        text = " ".join(word if word in _LOWER_CASE else word.capitalize() for word in text.lower().split())
    return text if text.startswith(("m²", "km²")) else text[:1].upper() + text[1:]


def bare_label(column: Column, voice: Voice) -> str:
    if column.name.lower() in _COUNTS:
        return word(say("chart-count"), voice)
    if aggregate := _AGGREGATE.fullmatch(column.name):
        inner = bare_label(replace(column, name=aggregate[2]), voice)
        return word(say("chart-aggregate", label=inner, function=aggregate[1]), voice)
    if (section := _SECTION.fullmatch(column.name)) and not column.label:
        return word(say("column-of-sections", depth=section[1] or ""), voice)
    if (twin := _NUMBER_TWIN.fullmatch(column.name)) and not column.label:
        return word(say("column-as-numbers", label=tidy(twin[1])), voice)
    # A name with spaces was chosen to be read.
    if column.area and " " not in column.name:
        return word(say("area-kind", kind=column.area.kind.value), voice)
    text = word(column.label, voice)
    return text[:1].upper() + text[1:] if text else tidy(column.name)


def unit_beside(text: str, column: Column) -> str:
    """The column's unit, unless the text has it."""
    return "" if unit_in_header(text) or column.unit in text.split() else column.unit


def label(column: Column, voice: Voice) -> str:
    text = bare_label(column, voice)
    return f"{text} in {unit}" if (unit := unit_beside(text, column)) else text


def default_title(drawing: Drawing, columns: Mapping[str, Column]) -> str:
    voice = Voice(drawing.language)
    x, y = (label(columns[channel], voice) if channel in columns else "" for channel in "xy")
    return word(say("chart-title", kind=drawing.kind, x=x, y=y), voice)


def distinct_labels(columns: Sequence[Column], voice: Voice) -> dict[str, str]:
    """By name. Columns that would share a label, such as a district's key and its name, keep their own names."""
    labels = {column.name: bare_label(column, voice) for column in columns}
    shared = Counter(labels[column.name] for column in columns if not column.is_helper)
    plain = {c.name: tidy(c.name) if shared[labels[c.name]] > (not c.is_helper) else labels[c.name] for c in columns}
    still_shared = Counter(plain.values())
    return {name: name if still_shared[text] > 1 else text for name, text in plain.items()}


def code_labels(columns: Sequence[Column], language: Language) -> dict[str, dict[str, str]]:
    voice = Voice(language)
    return {c.name: {code: word(meaning, voice) for code, meaning in c.codes} for c in columns if c.codes}
