"""Gives the columns in `column_codes.toml` their labels and the meanings of their codes."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from typing import Any

from app.core.columns import AddsUp, Column, Role
from app.core.messages import Message, say

_FAMILIES = tomllib.loads(files(__package__).joinpath("column_codes.toml").read_text(encoding="utf-8"))
_FEWEST_NAMES = 3


def _text(pair: list[str]) -> Message:
    return say("in-both-languages", de=pair[0], en=pair[1])


def _known(column: Column, facts: Mapping[str, Any]) -> Column:
    label = _text(facts["label"])
    column = replace(column, label=label, description=label, role=Role(facts.get("role", column.role)))
    if "adds_up" in facts:
        column = replace(column, adds_up=AddsUp(facts["adds_up"]), evidence=(say("evidence-known-code"),))
    return replace(column, codes=tuple((code, _text(pair)) for code, pair in facts.get("codes", {}).items()))


def with_known_codes(columns: Mapping[str, Column]) -> dict[str, Column]:
    names = {name.upper() for name in columns}
    known = {
        spelling: facts
        for family in _FAMILIES.values()
        if len(names & family.keys()) >= _FEWEST_NAMES
        for name, facts in family.items()
        for spelling in (name, *facts.get("also", ()))
    }
    return {
        name: _known(column, known[name.upper()]) if name.upper() in known else column
        for name, column in columns.items()
    }
