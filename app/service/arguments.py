"""Arguments that several use cases take, besides a table's address."""

from typing import Annotated

from pydantic import Field

from app.tables.address import TableRef

Offset = Annotated[int, Field(ge=0, le=1_000_000_000, description="How many to skip, for the next page.")]
Category = Annotated[str | None, Field(max_length=200, description='A category\'s name or title, such as "verkehr".')]
Organization = Annotated[
    str | None,
    Field(max_length=200, description='The publisher, or words of its name, such as "Polizei" or "Bezirksamt Pankow".'),
]
Sql = Annotated[
    str,
    Field(
        min_length=1, description="One DuckDB SELECT. Put odd column names in double quotes. Keys are text: BEZ = '01'."
    ),
]
QueryTables = Annotated[
    dict[str, TableRef] | None,
    Field(
        description=(
            'The tables of the query by alias: {"e": {"dataset_id": "…"}, "k": {"dataset_id": "…", "table": "2024"}}.'
        )
    ),
]
