from typing import Annotated

from pydantic import Field

from app.mcpkit import markdown as md
from app.service.files import result_link
from app.service.services import Services
from app.tables.export import Format
from app.tools.arguments import QueryTables, Sql
from app.tools.replies.follow_ups import query_arguments
from app.tools.replies.grids import fitted_grid
from app.tools.replies.provenance import answer_notes, answer_sources, answer_warnings

_SPARE_CHARS = 3_200


async def query_data(
    services: Services,
    sql: Sql,
    tables: QueryTables = None,
    format: Annotated[Format | None, Field(description="Also give a link to the whole result in this format.")] = None,
) -> str:
    """Compute an answer over ALL rows with one read-only DuckDB SELECT: count, sum, rank, correlate, join datasets.
    Built in: bezirke(bezirk_id, bezirk, area_km2, centre_lon, centre_lat); planungsraeume(plr_id, plr_name, bzr_id,
    bzr_name, pgr_id, pgr_name, bezirk_id, area_km2, …), bezirksregionen, prognoseraeume (each also with _2019 for the
    LOR until 2020), ortsteile(ortsteil_id, ortsteil, bezirk_id, …), postleitzahlen(plz, …); bezirk_id(x), which reads
    any spelling of a district; distance_m(lon, lat, lon, lat). Tables with places have lon, lat, area_m2, length_m,
    geo_bezirk_id and geo_plr_id. Where a table has is_total, filter on it. Aggregate each table before joining."""
    answer = await services.analysis.query(sql, tables or {}, format)
    rows = answer.rows
    head = md.blocks(
        md.lines(
            f"**Rows**: {rows.total}", f"**Link**: {result_link(services, sql, answer, format)}" if format else ""
        ),
        md.warnings(answer_warnings(answer)),
    )
    tail = md.blocks(md.notes(answer_notes(answer), 1_500), answer_sources(answer))
    again = query_arguments(sql, tables)
    steps = [] if format else [f"The whole result as a file: {md.call('query_data', **again, format='csv')}"]
    names = list(rows.columns)
    if 1 < rows.total <= 100 and len(names) > 1 and rows.columns[names[-1]] in ("integer", "number"):
        kind = "line" if rows.columns[names[0]] in ("date", "timestamp") else "bar"
        steps.append(f"Draw it: {md.call('create_chart', **again, kind=kind, x=names[0], y=names[-1])}")
    closing = md.next_steps(*steps) if steps else ""
    grid = fitted_grid(rows, services.settings.max_reply_chars - len(head) - len(tail) - len(closing) - _SPARE_CHARS)
    cut = (
        f"The result was cut: {grid.rows:,} of {rows.total:,} rows are shown, {rows.total - grid.rows:,} are not. "
        f"Aggregate further, page with ORDER BY … LIMIT {max(1, grid.rows)} OFFSET {grid.rows}, or take the file."
    )
    return md.blocks(
        head, grid.text, md.lines(cut if grid.rows < rows.total else "", *map(md.prose, grid.notes)), tail, closing
    )
