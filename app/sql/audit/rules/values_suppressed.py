"""A value that is kept secret or not known is null here, and a sum is then too low by that value.

Wrong: SELECT sum(employees) FROM areas, taken for the whole. Right: the table's total row, or saying "at least".
"""

from collections.abc import Iterator

from app.core.columns import Column, Role
from app.core.messages import listed
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Call, Inspection

# In official statistics a dash means that there is nothing, and x that there can be nothing.
_MEAN_NOTHING = {"-", "--", "---", "–", "—", "x", "X"}


def _suppressed(call: Call, column: Column) -> dict[str, int]:
    """How many of the column's cells had each mark."""
    frame, text = call.source.frame, column.name.removesuffix(" (number)")
    if text != column.name and text in frame:
        # Such as "<5", where the source keeps small numbers secret.
        bounds = frame[text].filter(frame[column.name].is_null() & frame[text].str.contains(r"^[<≤] ?[0-9]"))
        if len(bounds):
            return dict(bounds.rename("mark").value_counts().sort("mark").rows())
    remarks = (
        remark for remark in call.source.info.remarks if remark.code == "placeholders" and column.name in remark.columns
    )
    counts = {str(remark.message["mark"]): remark.message["cells"] for remark in remarks}
    return {mark: count for mark, count in counts.items() if isinstance(count, int) and mark not in _MEAN_NOTHING}


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum"):
        column = call.column
        if (
            not column
            or column.role is not Role.MEASURE
            or not call.is_plain
            or not (marks := _suppressed(call, column))
        ):
            continue
        cells = call.cells(column.name).unique("row")
        if count := min(cells["0"].null_count(), sum(marks.values())):
            is_exact = sum(marks.values()) == call.source.frame[column.name].null_count()
            remark = warning(
                "values-suppressed",
                column.name,
                count=count,
                exact="yes" if is_exact else "no",
                total=cells.height,
                marks=listed(marks),
            )
            yield call.said(remark)
