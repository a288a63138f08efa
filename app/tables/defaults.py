"""Says so when the file or table that was taken by default is one of several."""

from dataclasses import replace

from app.catalog.models import Dataset, Resource
from app.core.messages import listed
from app.core.remarks import Fix, Remark, note, warning
from app.core.table import TableInfo
from app.tables import resources
from app.tables.address import TableRef
from app.tables.kinship import tables_of_its_kind

_NAMED = 4


def _among_files(dataset: Dataset, read: Resource) -> list[Remark]:
    label = resources.label(read)
    if kin := resources.of_its_kind(dataset, read)[1:]:
        others = listed(map(resources.label, kin), _NAMED)
        return [warning("one-of-several-like-files", label=label, count=len(kin) + 1, others=others)]
    # The same name in another format is the same file.
    names = {resources.bare_name(other) for other in resources.ranked(dataset) if other.format != "WFS"}
    count = len(names | {resources.bare_name(read)})
    return [note("one-of-several-files", count=count, label=label)] if count > 1 and read.format != "WFS" else []


def _among_tables(info: TableInfo) -> list[Remark]:
    if not (kin := tables_of_its_kind(info)):
        return []
    several = warning("one-of-several-tables", name=info.name, count=len(kin) + 1, others=listed(kin, _NAMED))
    return [replace(several, fix=Fix(table=kin[0])) if len(kin) == 1 else several]


def defaults_taken(ref: TableRef, dataset: Dataset, read: Resource, info: TableInfo) -> list[Remark]:
    """A WFS tells of its layers by itself, since their titles settle it."""
    files = [] if ref.resource_id else _among_files(dataset, read)
    return files + ([] if ref.table or info.format == "WFS" else _among_tables(info))
