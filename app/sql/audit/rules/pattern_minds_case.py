"""LIKE tells capitals from small letters here, though in many databases it does not.

Wrong: WHERE offence LIKE '%keller%', for "Keller- und Bodeneinbruch". Right: ILIKE.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.columns import ValueType
from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection

_WILDCARDS = {"%": ".*", "_": "."}


def _ignore_case(like: exp.Expr) -> None:
    like.replace(exp.ILike(**like.args))


def check(query: Inspection) -> Iterator[Remark]:
    for like in query.lineage.tree.find_all(exp.Like):
        typed = like.expression.name if like.expression.is_string and not isinstance(like.parent, exp.Escape) else ""
        found = query.plain_origin(like.this) if typed.lower() != typed.upper() else None
        if not found or found[1].type is not ValueType.TEXT:
            continue
        source, column = found
        pattern = "^" + "".join(_WILDCARDS.get(sign) or re.escape(sign) for sign in typed) + "$"
        counts = source.frame[column.name].rename("value").value_counts()
        exact, loose = (counts["value"].str.contains(flags + pattern) for flags in ("(?s)", "(?si)"))
        missed = counts.filter(loose & ~exact).sort("count", "value", descending=True)
        own, more = int(counts.filter(exact)["count"].sum()), int(missed["count"].sum())
        # Who writes '%Mitte%' does not want "Lebensmittel".
        if more > own and (typed.islower() or not own):
            remark = warning("pattern-minds-case", column.name, typed=typed, count=more, example=missed["value"][0])
            yield replace(remark, table=source.name, fix=fixes.with_change(query, like, _ignore_case))
