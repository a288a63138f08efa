from dataclasses import replace
from typing import Annotated

from pydantic import Field

from app.mcpkit import markdown as md
from app.mcpkit.toolbox import Reply
from app.service.arguments import QueryTables, Sql
from app.service.files import result_link
from app.service.queries import run_query
from app.service.services import Services
from app.tables.export import Format
from app.tools.replies.grids import fitted_grid
from app.tools.replies.provenance import answer_sources

_SPARE_CHARS = 3_200
_ROWS_BESIDE_A_FILE = 15
_WAYS_TO_THE_REST = (
    'Aggregate further, page with ORDER BY … LIMIT {shown} OFFSET {shown}, or add format="csv" for a file.'
)


async def query_data(
    services: Services,
    sql: Sql,
    tables: QueryTables = None,
    format: Annotated[Format | None, Field(description="Also give a link to the whole result in this format.")] = None,
) -> Reply:
    """Compute an answer over ALL rows with one read-only DuckDB SELECT: count, sum, rank, correlate, join datasets.
    Built in: bezirke(bezirk_id, bezirk, area_km2, centre_lon, centre_lat); planungsraeume(plr_id, plr_name, bzr_id,
    bzr_name, pgr_id, pgr_name, bezirk_id, area_km2, …), bezirksregionen, prognoseraeume (each also with _2019 for the
    LOR until 2020), ortsteile(ortsteil_id, ortsteil, bezirk_id, …), postleitzahlen(plz, …); bezirk_id(x), which reads
    any spelling of a district; lor_crosswalk(plr_id_2019, plr_id_2021, resident_share, area_share).
    Tables with places have lon, lat, area_m2, length_m, geo_bezirk_id, geo_plr_id and, like the area tables, a geom
    that * leaves out. In metres: ST_Within, ST_Contains, ST_Intersects, ST_DWithin, ST_Distance, ST_Area, ST_Length,
    ST_Intersection, ST_Difference, ST_Buffer, ST_Centroid, ST_Union_Agg; ST_Point(lon, lat); place('Sonnenallee 100').
    Where a table has is_total, filter on it. Aggregate each table before joining.
    A warning tells when a query misleads, and often gives the right one."""
    answer = await run_query(services, sql, tables or {}, format)
    rows, remarks = answer.rows, answer.remarks
    link = result_link(services, answer, format) if format else ""
    head = md.blocks(md.lines(f"**Rows**: {rows.total}", link and f"**Link**: {link}"), md.warnings(remarks))
    tail = md.blocks(md.notes(remarks, 1_500), answer_sources(answer))
    budget = services.settings.max_reply_chars - len(head) - len(tail) - _SPARE_CHARS
    # Who asks for a file wants the rows there.
    grid = fitted_grid(replace(rows, rows=rows.rows[:_ROWS_BESIDE_A_FILE]) if format else rows, budget)
    cut = (
        f"The result was cut: {grid.rows:,} of {rows.total:,} rows are shown, {rows.total - grid.rows:,} are not. "
        + ("The file has them all." if format else _WAYS_TO_THE_REST.format(shown=max(1, grid.rows)))
    )
    left_out = md.lines(cut if grid.rows < rows.total else "", *map(md.prose, grid.notes))
    return Reply(md.blocks(head, grid.text, left_out, tail), link=link, remarks=remarks)
