"""No value is above 22 and below 5, so a range across midnight or New Year finds nothing.

Wrong: WHERE hour BETWEEN 22 AND 5. Right: WHERE hour >= 22 OR hour <= 5.
"""

from collections.abc import Iterator

from app.core.dates import said_date
from app.core.messages import Text
from app.core.remarks import Remark, warning
from app.sql.audit.bounds import Bound, ranges_in
from app.sql.audit.hops import aggregates_of, conditions_of, joint_picks_of
from app.sql.audit.inspection import Inspection


def check(query: Inspection) -> Iterator[Remark]:
    for select in query.lineage.selects:
        for tests in (conditions_of(select), *map(joint_picks_of, aggregates_of(select))):
            for asked in ranges_in(tests).values():
                if asked.is_reversed:
                    yield warning("range-reversed", low=_written(asked.low), high=_written(asked.high))


def _written(end: Bound | None) -> Text:
    return f"{end:.15g}" if isinstance(end, float) else said_date(end)
