from app.core.messages import listed
from app.core.spelling import counted, shorten
from app.mcpkit import markdown as md
from app.service.schemas import Described, describe_table
from app.service.services import Services
from app.tables.address import BboxArgument, DatasetId, ResourceId, TableName, TableRef, WhereArgument, YearsArgument
from app.tools.replies.follow_ups import query_call, series_step
from app.tools.replies.provenance import table_heading
from app.wording import word

_HEADER = ["Column", "Type", "Gaps", "Distinct", "Range", "Mean", "Commonest values", "Meaning"]
_SPARE_CHARS = 1_500
_FEWEST_FOLDED = 4


def _line(described: Described) -> str:
    column, values = described.column, described.values
    cells = [
        values.gaps,
        values.distinct,
        word(values.span),
        values.mean,
        values.commonest_text,
        word(described.meaning),
    ]
    return md.table_line([shorten(column.name, 300), column.type.value, *cells])


def _names(heading: str, columns: list[Described]) -> str:
    return md.field(heading, ", ".join(md.within((shorten(d.column.name, 40) for d in columns), 1_000, "columns")))


async def get_schema(
    services: Services,
    dataset_id: DatasetId,
    resource_id: ResourceId = None,
    table: TableName = None,
    where: WhereArgument = None,
    bbox: BboxArgument = None,
    years: YearsArgument = None,
) -> str:
    """Describe every column of a table over all its rows: type, gaps, range, commonest values, meaning, unit, how it
    adds up, and the keys it can be joined on. Call this before query_data."""
    ref = TableRef(dataset_id=dataset_id, resource_id=resource_id, table=table, where=where, bbox=bbox, years=years)
    schema = await describe_table(services, ref)
    keys = [column.name for column in schema.table.info.columns if column.area]
    head = md.blocks(table_heading(schema.table, schema.rows), md.warnings(schema.remarks, 2_500))
    blank = [described for described in schema.columns if described.is_blank]
    shown = [described for described in schema.columns if not described.is_blank or len(blank) < _FEWEST_FOLDED]
    codes = md.call("get_documentation", dataset_id=dataset_id)
    tail = md.blocks(
        md.lines(
            _names("Always 0", [d for d in blank if d.values.distinct]) if len(blank) >= _FEWEST_FOLDED else "",
            _names("Always empty", [d for d in blank if not d.values.distinct]) if len(blank) >= _FEWEST_FOLDED else "",
            md.field("Join keys", word(listed(keys))),
        ),
        md.notes(schema.remarks),
        md.next_steps(
            f"Compute: {query_call(ref, schema.starter_sql)}",
            series_step("get_schema", schema.table),
            f"What its codes mean: {codes}" if schema.is_documented else "",
        ),
    )
    budget = services.settings.max_reply_chars - len(head) - len(tail) - _SPARE_CHARS
    rows = md.fitting(map(_line, shown), budget)
    rest = [shorten(described.column.name, 40) for described in shown[len(rows) :]]
    left_out = f"{counted(len(rest), 'more column')} did not fit; SQL can use them: {word(listed(rest, 20))}."
    return md.blocks(head, md.lines(md.table(_HEADER, []), *rows), md.prose(left_out) if rest else "", tail)
