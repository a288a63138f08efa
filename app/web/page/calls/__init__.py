"""The page's calls: arguments in, one use case, a view out. They are not a public API."""

from app.mcpkit.operation import Function
from app.web.page.calls import asking, finding, looking, querying

CALLS: tuple[Function, ...] = (*finding.CALLS, *looking.CALLS, *asking.CALLS, *querying.CALLS)
