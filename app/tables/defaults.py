"""Says so when the file or table that was taken by default is one of several."""

from collections.abc import Sequence
from dataclasses import replace

from app.catalog.models import Dataset, Resource
from app.core.messages import listed, say, sentences
from app.core.remarks import Fix, Remark, note, warning
from app.core.table import TableInfo
from app.tables import resources
from app.tables.address import ALL, TableRef
from app.tables.editions import date_of_table, yearly_tables
from app.tables.kinship import tables_of_its_kind

_NAMED = 4


def _one_of_like_files(read: Resource, kin: Sequence[Resource]) -> Remark:
    others = listed(map(resources.label, kin), _NAMED)
    several = warning("one-of-several-like-files", label=resources.label(read), count=len(kin) + 1, others=others)
    return replace(several, fix=Fix(resource_id=ALL))


def only_its_years(name: str, others: Sequence[str], fix: Fix) -> Remark:
    """A stack of years has the editions of one file or table, which is one of several."""
    kind = "table" if fix.table else "file"
    return replace(warning("years-of-one-of-several", name=name, others=listed(others, _NAMED), kind=kind), fix=fix)


def _among_files(dataset: Dataset, read: Resource) -> list[Remark]:
    label = resources.label(read)
    if kin := resources.of_its_kind(dataset, read)[1:]:
        return [_one_of_like_files(read, kin)]
    # The same name in another format is the same file.
    names = {resources.bare_name(other) for other in resources.ranked(dataset) if other.format != "WFS"}
    count = len(names | {resources.bare_name(read)})
    return [note("one-of-several-files", count=count, label=label)] if count > 1 and read.format != "WFS" else []


def _among_tables(info: TableInfo) -> list[Remark]:
    if not (kin := tables_of_its_kind(info)):
        return []
    years = sorted(year for name in yearly_tables(info) for year in date_of_table(name).years)
    by_years = sentences(say("or-stack-years", first=str(years[0]), last=str(years[-1])) if years else None)
    several = warning(
        "one-of-several-tables", name=info.name, count=len(kin) + 1, others=listed(kin, _NAMED), by_years=by_years
    )
    return [replace(several, fix=Fix(table=kin[0] if len(kin) == 1 else ALL))]


def defaults_taken(ref: TableRef, dataset: Dataset, read: Resource, info: TableInfo) -> list[Remark]:
    """A WFS tells of its layers by itself, since their titles settle it."""
    files = [] if ref.resource_id else _among_files(dataset, read)
    return files + ([] if ref.table or info.format == "WFS" else _among_tables(info))
