"""LIKE tells capitals from small letters here, though in many databases it does not.

Wrong: WHERE offence LIKE '%keller%', for "Keller- und Bodeneinbruch". Right: ILIKE.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.columns import ValueType
from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection

_WILDCARDS = {"%": ".*", "_": "."}
# Who looks for "KI" does not want "Kita".
_ABBREVIATION = re.compile(r"\W*[A-ZÄÖÜ]{2,3}\W*")


def _ignore_case(like: exp.Expr) -> None:
    like.replace(exp.ILike(**like.args))


def _typed(like: exp.Binary) -> str:
    return like.expression.name if like.expression.is_string and not isinstance(like.parent, exp.Escape) else ""


def _matches(values: pl.Series, typed: str, minds_case: bool) -> pl.Series:
    # Without the wildcards at its ends, the search is many times faster.
    inner = "".join(_WILDCARDS.get(sign) or re.escape(sign) for sign in typed.strip("%"))
    start, end = "" if typed.startswith("%") else "^", "" if typed.endswith("%") else "$"
    return values.str.contains(f"(?{'s' if minds_case else 'si'}){start}{inner}{end}")


def check(query: Inspection) -> Iterator[Remark]:
    likes = list(query.lineage.find_all(exp.Like, exp.ILike))
    for like in (like for like in likes if isinstance(like, exp.Like)):
        typed = _typed(like)
        has_case = typed.lower() != typed.upper() and not _ABBREVIATION.fullmatch(typed)
        found = query.plain_origin(like.this) if has_case else None
        if not found or found[1].type is not ValueType.TEXT:
            continue
        source, column = found
        cells = source.frame[column.name]
        missed = cells.filter(_matches(cells, typed, minds_case=False))
        own = _matches(missed, typed, minds_case=True).sum()
        # Another pattern may be there for the other spelling.
        for other in (other for other in likes if other.this == like.this):
            missed = missed.filter(~_matches(missed, _typed(other), isinstance(other, exp.Like)))
        # Who writes '%Mitte%' does not want "Lebensmittel".
        if len(missed) > own and (typed.islower() or not own):
            example = missed.mode().sort()[0]
            remark = warning("pattern-minds-case", column.name, typed=typed, count=len(missed), example=example)
            yield replace(remark, table=source.name, fix=fixes.with_change(query, like, _ignore_case))
