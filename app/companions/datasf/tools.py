"""DataSF's four tools."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from app.companions.datasf.socrata import Listing, Socrata
from app.companions.datasf.soql import correct_fields, limited
from app.core.remarks import note, warning
from app.core.spelling import shorten
from app.mcpkit import markdown as md

_TABLE_CHARS = 17_000

DatasetId = Annotated[str, Field(pattern=r"^[a-z0-9]{4}-[a-z0-9]{4}$", description="Socrata's id, such as wg3w-h783.")]
Limit = Annotated[int, Field(ge=1, le=50, description="How many datasets to list.")]


def _listed(listings: list[Listing], total: int) -> str:
    if not listings:
        return f"No dataset fits. Try other words, or {md.call('list_datasf')}."
    rows = md.fitting(
        (
            md.table_line([item.id, shorten(item.name, 150), item.category, shorten(item.description, 200)])
            for item in listings
        ),
        _TABLE_CHARS,
    )
    return md.blocks(
        f"# {len(rows)} of {total:,} datasets",
        md.lines(md.table(["id", "Name", "Category", "Description"], []), *rows),
        md.next_steps(f"Columns: {md.call('get_schema', dataset_id=listings[0].id)}"),
    )


async def search_datasf(
    socrata: Socrata,
    query: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=500),
        Field(description="Words to look for."),
    ],
    limit: Limit = 10,
) -> str:
    """Search San Francisco's open data portal, DataSF, for datasets."""
    return _listed(*await socrata.discover(q=query, limit=limit))


async def list_datasf(
    socrata: Socrata,
    category: Annotated[
        str | None, Field(max_length=200, description='Such as "Public Safety" or "Transportation".')
    ] = None,
    limit: Limit = 10,
    sort: Annotated[
        Literal["updated", "popular"], Field(description="Most recently updated first, or most viewed first.")
    ] = "updated",
) -> str:
    """Browse DataSF's datasets, with each one's category."""
    order = {"updated": "updatedAt DESC", "popular": "page_views_total DESC"}[sort]
    return _listed(*await socrata.discover(order=order, limit=limit, **({"categories": category} if category else {})))


async def get_schema(socrata: Socrata, dataset_id: DatasetId) -> str:
    """The columns of a DataSF dataset, with the field names that SoQL uses. Call this before query_datasf."""
    schema, cached = await socrata.schema(dataset_id)
    return md.blocks(
        f"# {md.escape(shorten(schema.name, 250))}",
        "This schema came from the cache." if cached else "",
        md.lines(
            md.table(["Name", "fieldName", "Type"], []),
            *md.within(map(md.table_line, schema.columns), _TABLE_CHARS, "columns"),
        ),
        md.next_steps(f"Query: {md.call('query_datasf', dataset_id=dataset_id, soql='SELECT * LIMIT 5')}"),
    )


async def query_datasf(
    socrata: Socrata,
    dataset_id: DatasetId,
    soql: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=4_000),
        Field(description="SoQL, which has no FROM: SELECT a, count(*) WHERE b > 1 GROUP BY a LIMIT 20."),
    ],
    auto_correct: Annotated[
        bool, Field(description="Correct field names that have one clear match in the schema.")
    ] = True,
) -> str:
    """Run a SoQL query on a DataSF dataset, and get the rows as a JSON array. Aggregate in the query: replies are
    cut."""
    settings, corrections = socrata.settings, dict[str, str]()
    if auto_correct:
        schema, _ = await socrata.schema(dataset_id)
        soql, corrections = correct_fields(soql, [field for _, field, _ in schema.columns], settings.similarity)
    rows = await socrata.rows(dataset_id, limited(soql, settings.max_rows + 1))
    shown = md.fitting((f"{md.inert_json(row)}," for row in rows[: settings.max_rows]), _TABLE_CHARS)
    total = f"more than {settings.max_rows:,}" if len(rows) > settings.max_rows else str(len(rows))
    cut = warning("soql-result-cut", count=len(shown), total=total)
    return md.blocks(
        f"**Rows**: {total}",
        md.warnings([cut] if len(shown) < len(rows) else []),
        md.notes((note("field-corrected", typed=wrong, name=right) for wrong, right in corrections.items()), 1_500),
        md.lines("```json", "[", md.lines(*shown).removesuffix(","), "]", "```"),
        f"**Source**: https://{settings.domain}/d/{dataset_id}",
    )
