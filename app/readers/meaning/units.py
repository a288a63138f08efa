"""Units, as headers and captions state them."""

import re
from collections.abc import Sequence

from app.readers.meaning.words import without_year

_SCALE = r"(?:1[ .]?000|Tsd\.?|Tausend|Mio\.?|Mill\.|Millionen|Mrd\.?|Milliarden)"
_MONEY = r"T ?€|T ?EUR|T?Euro|EUR|€"
_BASE = rf"(?:{_MONEY}|%|Prozent|‰|°C|km²|km2|m²|m2|m³|qm|ha|km|kg|[kMG]Wh?|µg|Std\.|Stunden|Minuten|Sekunden)"
_UNIT = rf"(?:{_SCALE} ?)?{_BASE}(?: ?/ ?[\w²³]+)?"
# "m" and "t" are too short to be told from a code, such as that for male, unless "in" or brackets announce them.
_ANNOUNCED = rf"(?:{_UNIT}|(?:{_SCALE} )?(?:[mt]|cm|mm|Tonnen|Metern?)|{_SCALE}(?! ?(?:Einw|EW|Pers)))"
# What follows these is what a rate is divided by: "je km²", "ew_ha".
_NO_DIVISOR = "".join(rf"(?<!{word}[ _])" for word in ("je", "pro", "ew", "einw", "einwohner"))
_IN_HEADER = re.compile(
    rf"(?:\bin[ _]|[(\[])({_ANNOUNCED})(?![\w²³])|(?:(?<=[ _])|^){_NO_DIVISOR}({_UNIT})(?:_\d+)?$", re.I
)
_IN_CAPTION = re.compile(rf"(?:Angaben|Beträge|Werte|Zahlen|^\W*|[(–-]) ?in ({_ANNOUNCED})(?![\w²³])", re.I)
_SPELLINGS = {"prozent": "%", "m2": "m²", "qm": "m²", "km2": "km²"}
_SCALES = {
    "1e3": r"^(?:1[ .]?000|tsd\.?|tausend|t(?= ?(?:€|eur)))",
    "1e6": r"^(?:mio\.?|mill\.|millionen)",
    "1e9": r"^(?:mrd\.?|milliarden)",
}
_SAME_UNITS = {"euro": "€", "eur": "€", "meter": "m", "metern": "m", "tonnen": "t", "std.": "stunden"}


def _spelled(unit: str) -> str:
    return _SPELLINGS.get(unit.lower(), unit)


def unit_in_header(name: str) -> str:
    found = _IN_HEADER.search(without_year(name))
    return _spelled(found[1] or found[2]) if found else ""


def unit_in_captions(captions: Sequence[str]) -> str:
    """The unit of a line such as "Angaben in 1000 Euro", if the captions name only one."""
    units = {_spelled(unit) for caption in captions for unit in _IN_CAPTION.findall(caption)}
    return units.pop() if len(units) == 1 else ""


def plain_unit(unit: str) -> tuple[str, str]:
    """Its scale and what it counts in, so that "T€" is "1 000 EUR"."""
    unit = " ".join(unit.lower().split())
    scale = next((scale for scale, pattern in _SCALES.items() if re.search(pattern, unit)), "")
    base = (re.sub(_SCALES[scale], "", unit) if scale else unit).strip()
    return scale, _SAME_UNITS.get(base, base)


def is_money(unit: str) -> bool:
    return bool(re.search("€|eur", unit, re.I))
