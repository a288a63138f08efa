"""No value is above 22 and below 5, so a range across midnight or New Year finds nothing.

Wrong: WHERE hour BETWEEN 22 AND 5. Right: WHERE hour >= 22 OR hour <= 5.
"""

from collections.abc import Iterator

from sqlglot import exp

from app.core.dates import said_date
from app.core.messages import Text
from app.core.remarks import Remark, warning
from app.sql.audit.bounds import Bound, ranges_in
from app.sql.audit.hops import aggregates_of, conditions_of, picks_of
from app.sql.audit.inspection import Inspection


def check(query: Inspection) -> Iterator[Remark]:
    for select in query.lineage.selects:
        # The branches of a CASE are no one range.
        picks = (
            picks_of(aggregate) for aggregate in aggregates_of(select) if len(list(aggregate.find_all(exp.If))) < 2
        )
        for tests in (conditions_of(select), *picks):
            for asked in ranges_in(tests).values():
                low, high = asked.low, asked.high
                if low is not None and type(low) is type(high) and low > high:  # type: ignore[operator]
                    yield warning("range-reversed", low=_written(low), high=_written(high))


def _written(end: Bound | None) -> Text:
    return f"{end:.15g}" if isinstance(end, float) else said_date(end)
