"""The ranges that a query's conditions ask for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from sqlglot import exp

Bound = float | date


@dataclass
class Range:
    """Both ends belong to it."""

    low: Bound | None = None
    high: Bound | None = None

    @property
    def is_reversed(self) -> bool:
        if isinstance(self.low, date) and isinstance(self.high, date):
            return self.low > self.high
        return isinstance(self.low, float) and isinstance(self.high, float) and self.low > self.high


def _value(node: exp.Expr) -> Bound | None:
    node = node.this if isinstance(node, exp.Cast) else node
    if node.is_number:
        return float(node.to_py())
    try:
        return date.fromisoformat(node.name[:10]) if node.is_string and "-" in node.name else None
    except ValueError:
        return None


def _next(value: Bound | None, step: int) -> Bound | None:
    if isinstance(value, date):
        return value + timedelta(step) if date.min < value < date.max else value
    return None if value is None else value + step


def _ends(test: exp.Expr, are_whole: bool) -> Iterator[tuple[str, Bound | None]]:
    if isinstance(test, exp.Between) and not test.args.get("symmetric"):
        yield from (("low", _value(test.args["low"])), ("high", _value(test.args["high"])))
    elif isinstance(test, exp.EQ | exp.GT | exp.GTE | exp.LT | exp.LTE):
        value = _value(test.expression)
        if not isinstance(test, exp.LT | exp.LTE):
            yield "low", _next(value, 1) if are_whole and isinstance(test, exp.GT) else value
        if not isinstance(test, exp.GT | exp.GTE):
            yield "high", _next(value, -1) if are_whole and isinstance(test, exp.LT) else value


def ranges_in(tests: Iterable[exp.Expr], are_whole: bool = False) -> dict[exp.Expr, Range]:
    """By what they bound. Unless its values `are_whole`, "less than" is taken for "up to"."""
    found: dict[exp.Expr, Range] = {}
    for test in tests:
        for end, value in _ends(test, are_whole):
            if value is not None:
                setattr(found.setdefault(test.this, Range()), end, value)
    return found
