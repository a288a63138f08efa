"""A cell's value as text."""

from datetime import date, datetime, time
from decimal import Decimal
from zoneinfo import ZoneInfo


def plain(value: object) -> str:
    """A value as it is shown: plain numbers, ISO dates, nothing for null."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        # Fifteen digits hide the noise of binary fractions, and no more.
        return format(Decimal(f"{value + 0:.15g}"), "f") if value == 0 or 1e-12 < abs(value) < 1e21 else repr(value)
    return value.isoformat() if isinstance(value, date | datetime | time) else str(value)


def day_of(timestamp: float) -> date:
    return datetime.fromtimestamp(timestamp, ZoneInfo("Europe/Berlin")).date()
