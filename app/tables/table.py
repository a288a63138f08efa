"""A table that was loaded."""

from dataclasses import dataclass

from app.catalog.models import Dataset, Resource
from app.core.table import TableInfo
from app.tables.address import TableRef
from app.tables.views import View


@dataclass(frozen=True)
class Table:
    """Where it is from, what is known of it, and its rows."""

    ref: TableRef
    dataset: Dataset
    """That of a stack of years has the title, publishers and licences of them all."""
    resource: Resource
    """That of a stack of several files has the id "*"."""
    info: TableInfo
    view: View
    fetched_at: float
    cached: bool
    sample_of: int | None
    """If the view is only one page of a WFS layer: how many features that has."""
    series_years: tuple[int, ...] = ()
    """The years that its series lists, in order, which `years` can ask for. None unless there are several."""
    parts: tuple["Table", ...] = ()
    """If it is a stack: the tables that it was made of."""

    @property
    def pinned(self) -> TableRef:
        """The address that means this very resource, even if another becomes the best one."""
        resource_id = self.ref.resource_id if self.ref.spans_files else self.resource.id
        return self.ref.model_copy(update={"dataset_id": self.dataset.name, "resource_id": resource_id})

    @property
    def whole_series(self) -> TableRef | None:
        """The address of all its years, if it lacks some."""
        if not self.series_years:
            return None
        first, last = self.series_years[0], self.series_years[-1]
        if self.ref.years and self.ref.years[0] <= first and last <= self.ref.years[1]:
            return None
        return self.ref.model_copy(update={"years": [first, last]})
