"""Socrata in miniature, over made-up rows. SQLite stands in for its query engine."""

import re
import sqlite3
from contextlib import closing
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

_AREAS = ("Mission", "Sunset", "Richmond", "Marina")
_DATASETS: dict[str, tuple[str, str, list[dict[str, Any]]]] = {
    "tree-0001": (
        "Street Tree List (sample)",
        "City Infrastructure",
        [
            {"tree_id": n, "species": ("Plane", "Olive", "Cherry")[n % 3], "neighborhood": _AREAS[n % 4]}
            for n in range(1_200)
        ],
    ),
    "fire-0002": (
        "Fire Incidents (sample)",
        "Public Safety",
        [{"incident_number": n, "neighborhood": _AREAS[n % 4], "response_minutes": 3 + n % 7} for n in range(60)],
    ),
}
_MISSING = {"error": True, "code": "dataset.missing", "message": "Not found"}


async def _catalog(request: Request) -> Response:
    query = request.query_params
    found = [
        {
            "resource": {"id": key, "name": name, "description": "Made-up rows."},
            "classification": {"domain_category": category},
        }
        for key, (name, category, _) in _DATASETS.items()
        if all(word in name.lower() for word in query.get("q", "").lower().split())
        and query.get("categories", category) == category
    ]
    return JSONResponse({"results": found[: int(query["limit"])], "resultSetSize": len(found)})


async def _view(request: Request) -> Response:
    if not (dataset := _DATASETS.get(request.path_params["id"])):
        return JSONResponse(_MISSING, 404)
    columns = [
        {
            "name": name.replace("_", " ").title(),
            "fieldName": name,
            "dataTypeName": "number" if isinstance(value, int) else "text",
        }
        for name, value in dataset[2][0].items()
    ]
    return JSONResponse({"name": dataset[0], "columns": columns})


def _select(rows: list[dict[str, Any]], soql: str) -> list[dict[str, str]]:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE dataset ({', '.join(rows[0])})")
        database.executemany(
            f"INSERT INTO dataset VALUES ({', '.join('?' * len(rows[0]))})", (tuple(row.values()) for row in rows)
        )
        # The query is a stranger's and runs in the server's own process: it may only read, and not for long.
        reading = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)
        database.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in reading else sqlite3.SQLITE_DENY)
        database.set_progress_handler(lambda: True, 500_000)
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 1_000)
        cursor = database.execute(
            re.sub(r"(?i)\s(?=(?:where|group by|order by|limit)\s)|$", " FROM dataset ", soql, count=1)
        )
        names = [column[0] for column in cursor.description or ()]
        return [dict(zip(names, map(str, row), strict=True)) for row in cursor.fetchmany(2_000)]


def _resource(request: Request) -> Response:
    if not (dataset := _DATASETS.get(request.path_params["id"])):
        return JSONResponse(_MISSING, 404)
    try:
        return JSONResponse(_select(dataset[2], request.query_params["$query"]))
    except sqlite3.Error as error:
        return JSONResponse({"error": True, "code": "query.soql.malformed", "message": str(error)}, 400)


SOCRATA = Starlette(
    routes=[
        Route("/api/catalog/v1", _catalog),
        Route("/api/views/{id}.json", _view),
        Route("/resource/{id}.json", _resource),
    ]
)
