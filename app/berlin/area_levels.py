"""Which level of area the name of a file, sheet or layer speaks of."""

import re

from app.core.columns import AreaKind
from app.core.spelling import fold

# The finest first. "Bezirk Mitte" is one district, and no level.
_WORDS = {
    AreaKind.PLANUNGSRAUM: r"planungsraum\w*|plr",
    AreaKind.POSTCODE: r"postleitzahl\w*|plz",
    AreaKind.BEZIRKSREGION: r"bezirksregion\w*|bzr",
    AreaKind.ORTSTEIL: r"ortsteil\w*",
    AreaKind.PROGNOSERAUM: r"prognoseraum\w*|pgr",
    AreaKind.BEZIRK: r"bezirken?|bezirksebene|(?:bezirk|bez)(?![ _-]*(?:[a-z]|\d\d?(?!\d)))",
}
FINEST_FIRST = tuple(_WORDS)


def level_named(name: str) -> AreaKind | None:
    text = fold(name).replace("_", " ")
    return next((kind for kind, words in _WORDS.items() if re.search(rf"\b(?:{words})\b", text)), None)
