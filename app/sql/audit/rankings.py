"""What a query ranks or draws."""

from collections.abc import Iterator

from sqlglot import exp

from app.core.columns import Role
from app.sql.audit.inspection import Inspection, Use
from app.sql.audit.lineage import Origin


def ranked_by(query: Inspection) -> Iterator[Origin]:
    """The measures by which a SELECT or a window orders its rows, and those that are drawn."""
    orders = [order for order in query.lineage.find_all(exp.Order) if isinstance(order.parent, exp.Select | exp.Window)]
    origins = [origin for order in orders for origin in query.lineage.origins(order.expressions[0])]
    origins += [origin for column in query.outputs for origin in column] if query.use is not Use.TABLE else []
    for origin in origins:
        if origin.column and origin.column.role is Role.MEASURE and not any(hop.window for hop in origin.hops):
            yield origin
