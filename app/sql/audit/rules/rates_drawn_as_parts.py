"""A pie or a stack shows its values as parts of their sum, and rates have none.

Wrong: a pie of each district's crimes per resident. Right: bars of it, or a pie of the crimes.
"""

from collections.abc import Iterator
from dataclasses import replace

from app.core.columns import AddsUp
from app.core.messages import say
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Inspection, Use
from app.sql.audit.shares import are_parts_of_a_whole


def check(query: Inspection) -> Iterator[Remark]:
    for origins in query.outputs if query.use is Use.PARTS else ():
        column = origins[0].column if len(origins) == 1 and origins[0].is_plain else None
        if (
            column
            and column.adds_up is AddsUp.NEVER
            and not are_parts_of_a_whole(query.sources[origins[0].table], column)
        ):
            what = say("statistic", statistic=column.statistic or "other")
            yield replace(warning("rates-drawn-as-parts", column.name, what=what), table=origins[0].table)
