"""A join drops the areas in which nothing happened, and with them a part of what the cases are divided by.

Wrong: SELECT sum(n) / sum(residents) FROM thefts_by_area JOIN areas USING (area). Right: FROM areas LEFT JOIN ….
"""

from collections.abc import Iterator

from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Inspection
from app.sql.audit.lost_bases import lost_bases


def check(query: Inspection) -> Iterator[Remark]:
    for lost in lost_bases(query):
        yield lost.call.said(warning("base-without-cases", lost.column.name, percent=round(100 * lost.share)))
