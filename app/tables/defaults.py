"""Says so when the file or table that was taken by default is one of several."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from app.catalog.models import Dataset, Resource
from app.core.messages import Message, listed, say, sentences
from app.core.remarks import Fix, Remark, note, warning
from app.core.table import TableInfo
from app.tables import resources
from app.tables.address import ALL, TableRef
from app.tables.editions import date_of_table, yearly_tables
from app.tables.kinship import may_be_stacked, tables_of_its_kind

_NAMED = 4


def advice_to_stack(names: Iterable[str], fix: Fix) -> tuple[Message | None, Fix | None]:
    """Nothing, where the stack would mislead."""
    if not may_be_stacked(names):
        return None, None
    return say("or-stack-all", kind="table" if fix.table else "file"), fix


def _one_of_like_files(read: Resource, kin: Sequence[Resource]) -> Remark:
    advice, fix = advice_to_stack(map(resources.title, (read, *kin)), Fix(resource_id=ALL))
    others = listed(map(resources.label, kin), _NAMED)
    several = warning(
        "one-of-several-like-files",
        label=resources.label(read),
        count=len(kin) + 1,
        others=others,
        advice=sentences(advice),
    )
    return replace(several, fix=fix)


def only_its_years(name: str, others: Sequence[str], fix: Fix) -> Remark:
    """A stack of years has the editions of one file or table, which is one of several."""
    kind = "table" if fix.table else "file"
    advice, offered = advice_to_stack([name, *others], fix)
    several = warning(
        "years-of-one-of-several", name=name, others=listed(others, _NAMED), kind=kind, advice=sentences(advice)
    )
    return replace(several, fix=offered)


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
    by_years = say("or-stack-years", first=str(years[0]), last=str(years[-1])) if years else None
    advice, fix = advice_to_stack([info.name, *kin], Fix(table=ALL))
    several = warning(
        "one-of-several-tables",
        name=info.name,
        count=len(kin) + 1,
        others=listed(kin, _NAMED),
        advice=sentences(advice, by_years),
    )
    if len(kin) == 1:
        return [replace(several, fix=Fix(table=kin[0]))]
    # The page makes a stack of this table's years of it.
    return [replace(several, fix=Fix(table=ALL) if years else fix)]


def defaults_taken(ref: TableRef, dataset: Dataset, read: Resource, info: TableInfo) -> list[Remark]:
    """A WFS tells of its layers by itself, since their titles settle it."""
    files = [] if ref.resource_id else _among_files(dataset, read)
    return files + ([] if ref.table or info.format == "WFS" else _among_tables(info))
