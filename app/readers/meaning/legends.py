"""Descriptions of columns, from the rows of a legend sheet that name them."""

import re
from collections.abc import Iterable, Sequence

from app.core.spelling import shorten, squash
from app.readers.parsed import Parsed

_LONGEST_DESCRIPTION = 300
# The name may stand behind a column's letter or number.
_CELLS_BEFORE_NAME = 2
_CODE = re.compile(
    r"(?:^|[\n;,] *)(-?\d{1,3}|[A-Z]) ?[=:–-] ?([^\W\d][^\n;]*?)(?= *(?:[\n;]|, *(?:-?\d{1,3}|[A-Z]) ?[=:–-]|$))"
)


def state_legend(parsed: Parsed, rows: Iterable[Sequence[str]]) -> None:
    names = {squash(name): name for name in parsed.frame.columns if squash(name)}
    for row in rows:
        at = next(
            (at for at, cell in enumerate(row[: _CELLS_BEFORE_NAME + 1][: len(row) - 1]) if squash(cell) in names), None
        )
        if at is None:
            continue
        name, text = names.pop(squash(row[at])), max(row[at + 1 :], key=len)
        codes = _CODE.findall(text)
        if len(codes) > 1:
            parsed.seen.state(name, codes=tuple(codes))
            text = _CODE.sub("", text)
        parsed.seen.state(name, description=shorten(" ".join(text.split()).rstrip(":"), _LONGEST_DESCRIPTION))
