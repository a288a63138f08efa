"""Lists of nested records, from JSON, XML or features, as flat columns."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from app.core.failures import TooLarge
from app.readers.parsed import ReadOptions, distinct_names
from app.readers.types.numbers import EXACT_DIGITS
from app.readers.types.values import trimmed

MAX_DEPTH = 32


def too_deep() -> TooLarge:
    return TooLarge("nested-too-deep", most=MAX_DEPTH)


def _flatten(record: Mapping[str, Any], prefix: str, flat: dict[str, Any], depth: int) -> dict[str, Any]:
    if depth > MAX_DEPTH:
        raise too_deep()
    for key, value in record.items():
        if isinstance(value, dict):
            _flatten(value, f"{prefix}{key}.", flat, depth + 1)
        else:
            name = prefix + key
            # "a.b" may be a key of its own, and a path too.
            while name in flat:
                name += " "
            flat[name] = value
    return flat


def as_text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        # JSON can spell half a surrogate pair, which is no text.
        return value if value is None or value.isascii() else value.encode(errors="replace").decode()
    text = json.dumps(value, ensure_ascii=False)
    # With a fourth decimal, a true 1.234 cannot be taken for a thousand among numbers that come as text.
    return f"{text}0" if isinstance(value, float) and len(text.partition(".")[2]) == 3 else as_text(text)


def _column(name: str, values: list[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {bool}:
        return pl.Series(name, values, pl.Boolean)
    if (
        kinds
        and kinds <= {int, float}
        and (float in kinds or all(abs(value) < 10**EXACT_DIGITS for value in values if value))
    ):
        return pl.Series(name, values, pl.Float64 if float in kinds else pl.Int64, strict=False)
    return pl.Series(name, list(map(as_text, values)), pl.String if kinds else pl.Null)


def record_cells(records: Iterable[Mapping[str, Any]], options: ReadOptions) -> pl.DataFrame:
    """Nested objects become dotted names, and lists stay JSON text."""
    rows = [_flatten(record, "", {}, 1) for record in records]
    keys = list({key: None for row in rows for key in row})
    options.check_size(len(rows), len(keys))
    names = distinct_names(as_text(key) or "" for key in keys)
    return trimmed(
        pl.DataFrame([_column(name, [row.get(key) for row in rows]) for key, name in zip(keys, names, strict=True)])
    )
