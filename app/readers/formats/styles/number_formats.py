"""What Excel's format codes, such as `0.0%` or `[h]:mm`, do to a cell."""

import re

from app.readers.grid import Format

BUILT_IN = {9: "0%", 10: "0.00%", 18: "h:mm", 19: "h:mm:ss", 20: "h:mm", 21: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]', re.I)
# From this many days on, a number is a date whose format shows only its time.
_FIRST_PLAUSIBLE_DATE = 10_000


def format_of(code: str) -> Format | None:
    symbols = _LITERALS.sub("", code).lower().partition(";")[0].replace("general", "")
    if "%" in symbols:
        return Format.PERCENT
    if re.search(r"[hs]|\[m", symbols) and not re.search("[dy]", symbols):
        return Format.CLOCK
    return Format.SCALED if re.search(r"[0#],+(?![0#,?])", symbols) else None


def applies(format: Format, number: float) -> bool:
    return format is not Format.CLOCK or number < _FIRST_PLAUSIBLE_DATE


def spaces_before_text(code: str) -> int:
    """Statistics offices indent labels with formats such as `"   "@`."""
    found = re.fullmatch(r'((?:\\ |[ "])+)@.*', code.rpartition(";")[2])
    return found[1].count(" ") if found else 0
