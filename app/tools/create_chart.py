from typing import Annotated

from pydantic import Field

from app.charts.drawing import Classes, Colours, Drawing, Kind
from app.mcpkit import markdown as md
from app.mcpkit.toolbox import Reply
from app.service.arguments import QueryTables, Sql
from app.service.charts import chart_png, draw_chart
from app.service.files import chart_link
from app.service.services import Services
from app.tools.replies.grids import fitted_grid
from app.tools.replies.provenance import answer_sources
from app.wording import word

_DATA_CHARS = 2_000


async def create_chart(
    services: Services,
    sql: Sql,
    kind: Annotated[Kind, Field(description="Bars are ranked, and side by side with color; areas are stacked.")],
    x: Annotated[
        str,
        Field(
            max_length=300,
            description="A column of the result: category, time or number. For a map: an area's key or name, lon, "
            "or a geometry such as geom.",
        ),
    ],
    tables: QueryTables = None,
    y: Annotated[
        str | None,
        Field(
            max_length=300,
            description="The column of values. For a map: what to shade by, or lat. A histogram or geom needs none.",
        ),
    ] = None,
    color: Annotated[
        str | None, Field(max_length=300, description="A column that splits the data into up to 12 series.")
    ] = None,
    title: Annotated[
        str | None, Field(max_length=200, description="The headline, in German. Say what, where and when.")
    ] = None,
    subtitle: Annotated[str | None, Field(max_length=300, description="A line under the headline.")] = None,
    colors: Annotated[
        Colours | None,
        Field(
            description='Hex colours by value, {"Mitte": "#c00"}, or in order; for amounts, from low to high. '
            "Parties get their own by default."
        ),
    ] = None,
    classes: Annotated[
        Classes | None, Field(description="For a map: the number of classes of equal size, or their breaks.")
    ] = None,
    labels: Annotated[
        str | None, Field(max_length=300, description="A column to write on a map or beside a scatter's points.")
    ] = None,
    trend: Annotated[bool, Field(description="Add a linear trend and its r to a scatter.")] = False,
) -> Reply:
    """Draw the result of a query (as for query_data) as a PNG chart or map, with a source line. Maps shade Bezirke,
    Ortsteile, LOR areas or postcodes, recognised from x, or draw points, lines and polygons. Column names become the
    labels, so alias them readably: AS "Kitaplätze je Kind". Give the user the link, since some clients hide images."""
    drawing = Drawing(kind, x, y, color, title, subtitle, colors, classes, labels, trend)
    services.png_workers.warm()
    chart = await draw_chart(services, sql, tables or {}, drawing)
    spec_link = chart_link(services, chart, "vl.json")
    picture, rows, link = chart.picture, chart.answer.rows, chart_link(services, chart, "png")
    grid = fitted_grid(rows, _DATA_CHARS, most_columns=8)
    text = md.blocks(
        md.lines(
            f"# {md.escape(picture.title)}",
            f"**Link**: {link}",
            f"**Vega-Lite spec**: {spec_link}",
            f"**Rows**: {rows.total}",
            md.field("Areas", word(picture.areas or "")),
        ),
        md.warnings(chart.remarks, 3_000),
        grid.text,
        f"These are the first {grid.rows} rows of the chart's data." if grid.rows < rows.total else "",
        md.notes(chart.remarks, 1_000),
        answer_sources(chart.answer),
    )
    return Reply(text, png=await chart_png(services, chart), link=link, spec_link=spec_link, remarks=chart.remarks)
