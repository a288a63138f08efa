import re

from app.berlin.keys import is_named_as_key
from app.core.spelling import counted, listing, shorten
from app.mcpkit import markdown as md
from app.service.services import Services
from app.sql.engine import quoted
from app.tables.address import BboxArgument, DatasetId, ResourceId, TableName, TableRef, WhereArgument
from app.tables.loader import Table
from app.tables.views import ColumnProfile, Profile, profile
from app.tools.replies.follow_ups import query_call
from app.tools.replies.provenance import table_heading, table_notes, table_warnings

HEADER = ["Column", "Type", "Gaps", "Distinct", "Range", "Mean", "Commonest values", "Meaning"]
_NOT_TO_BE_SUMMED = re.compile(
    r"(?i)jahr|year|zeit|monat|stunde|^l(on|at)$|koord|anteil|%|quote|median|mittel|index|rang|position"
)
_SPARE_CHARS = 1_500


def describe(column: ColumnProfile, table: Table) -> list[object]:
    span = "" if column.least is None else f"{md.plain(column.least)} to {md.plain(column.most)}"
    commonest = ", ".join(f"{shorten(md.plain(value), 50)} ({count})" for value, count in column.commonest)
    mean = (
        None if column.mean is None else round(column.mean, 4) if abs(column.mean) >= 1 else float(f"{column.mean:.4g}")
    )
    return [
        shorten(column.name, 300),
        column.type,
        column.gaps,
        column.distinct,
        span,
        mean,
        commonest,
        table.stored.meanings.get(column.name),
    ]


def starter_query(found: Profile, table: Table) -> str:
    """A query that runs as it is, on the columns that the table really has."""
    groups = [c for c in found.columns if c.type == "text" and 1 < c.distinct <= 100 and c.name != "geometry_type"]
    group = min(groups, key=lambda c: not table.stored.meanings.get(c.name, "").startswith("Bezirk"), default=None)
    amounts = (
        c
        for c in found.columns
        if c.mean is not None
        and c.distinct > 12
        and not is_named_as_key(c.name)
        and not _NOT_TO_BE_SUMMED.search(c.name)
    )
    measures = "count(*) AS anzahl" + next((f", sum({quoted(column.name)}) AS summe" for column in amounts), "")
    source = "FROM t WHERE NOT is_total" if found.total_rows else "FROM t"
    return (
        f"SELECT {quoted(group.name)}, {measures} {source} GROUP BY 1 ORDER BY 2 DESC"
        if group
        else f"SELECT {measures} {source}"
    )


async def profiled(services: Services, ref: TableRef) -> tuple[Table, Profile]:
    services.query_workers.warm()
    table = await services.tables.load(ref)
    return table, await services.query_workers.run(profile, table.view)


async def get_schema(
    services: Services,
    dataset_id: DatasetId,
    resource_id: ResourceId = None,
    table: TableName = None,
    where: WhereArgument = None,
    bbox: BboxArgument = None,
) -> str:
    """Describe every column of a table over all its rows: type, gaps, range, commonest values, meaning, and the keys
    it can be joined on. Call this before query_data."""
    ref = TableRef(dataset_id=dataset_id, resource_id=resource_id, table=table, where=where, bbox=bbox)
    loaded, found = await profiled(services, ref)
    keys = [name for name, meaning in loaded.stored.meanings.items() if "joins" in meaning]
    without = [f"The figures leave out {counted(found.total_rows, 'total row')}."] if found.total_rows else []
    head = md.blocks(table_heading(loaded, found.total), md.warnings(table_warnings(loaded, found.warnings), 2_500))
    tail = md.blocks(
        md.field("Join keys", listing(keys)),
        md.notes(without + table_notes(loaded)),
        md.next_steps(f"Compute: {query_call(ref, starter_query(found, loaded))}"),
    )
    budget = services.settings.max_reply_chars - len(head) - len(tail) - _SPARE_CHARS
    rows = md.fitting((md.table_line(describe(column, loaded)) for column in found.columns), budget)
    rest = [shorten(column.name, 40) for column in found.columns[len(rows) :]]
    left_out = (
        f"{counted(len(rest), 'more column')} did not fit; SQL can use them: {listing(rest, 20)}." if rest else ""
    )
    return md.blocks(head, md.lines(md.table(HEADER, []), *rows), md.prose(left_out), tail)
