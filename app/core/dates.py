"""Dates within messages, which each language writes in its own way."""

import re

from app.core.messages import Text, say

_ISO = re.compile(
    r"(?P<year>\d{4})-(?:W(?P<week>\d\d)|Q(?P<quarter>\d)"
    r"|(?P<month>\d\d)(?:-(?P<day>\d\d)(?:[T ](?P<time>[\d:]+))?)?)"
)


def said_date(iso: object) -> Text:
    """A moment, day, week, month or quarter in ISO form. A year, or anything else, stays as it is."""
    if not (found := _ISO.fullmatch(str(iso))):
        return str(iso)
    year, month = found["year"], found["month"]
    if found["week"]:
        return say("date-week", year=year, week=found["week"])
    if found["quarter"]:
        return say("date-quarter", year=year, quarter=found["quarter"])
    if not found["day"]:
        return say("date-month", year=year, month=month, number=int(month))
    day = say("date-day", year=year, month=month, day=found["day"])
    return say("date-moment", day=day, time=found["time"]) if found["time"] else day
