"""Keys of the LOR, Berlin's planning areas: Bezirk 2 digits, Prognoseraum 4, Bezirksregion 6, Planungsraum 8."""

import re
from collections.abc import Iterable

from app.core.columns import AreaKind, Edition

LEVELS = {4: AreaKind.PROGNOSERAUM, 6: AreaKind.BEZIRKSREGION, 8: AreaKind.PLANUNGSRAUM}

_KEY = re.compile(r"(0[1-9]|1[0-2])\d{4}(\d\d)?")
# Since 2021 Prognoseräume count in tens and Bezirksregionen stay under 21. Before, only Reinickendorf had tens,
# and its one Bezirksregion under 21 is outvoted by the rest of a column.
_KEY_2021 = re.compile(r"\d\d[1-9]0([01]\d|20)")


def lor_edition(keys: Iterable[str]) -> Edition | None:
    """The edition that most of these 6- or 8-digit keys belong to; None if they are not LOR keys."""
    keys = list(keys)
    known = [key for key in keys if _KEY.fullmatch(key)]
    if not known or len(known) < 0.8 * len(keys):
        return None
    return Edition.LOR_2021 if 2 * sum(bool(_KEY_2021.match(key)) for key in known) > len(known) else Edition.LOR_2019
