"""What the audit, spatial joins, places and series cost."""

import statistics
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

from app.core.settings import Settings
from app.runtime import berlin_services
from app.service.queries import prepare
from app.sql import query
from app.sql.audit.run import Audit
from app.tables.address import TableRef
from scripts.bench_readers import Row, median_ms
from scripts.bench_rig import POPULATION, THEFTS, WORKBOOKS, Session, replay, seconds_of, server, settings_for

_AUDITED = {
    "a filter": "SELECT * FROM t WHERE SCHADENSHOEHE > 2000 ORDER BY SCHADENSHOEHE DESC LIMIT 10",
    "a sum by group": "SELECT BEZ, sum(E_E) FROM e GROUP BY 1",
    "a count by month": "SELECT date_trunc('month', TATZEIT_ANFANG_DATUM), count(*) FROM t GROUP BY 1",
    "a ranking without total rows": "SELECT * FROM k WHERE NOT is_total ORDER BY Raub DESC LIMIT 5",
    "a ranking with total rows": "SELECT * FROM k ORDER BY Raub DESC LIMIT 5",
    "a join": "SELECT BEZ, count(*) FROM t JOIN e ON LOR = RAUMID GROUP BY 1",
    "a join by bezirk_id()": "SELECT bezirk, count(*) FROM t JOIN bezirke b ON bezirk_id(LOR) = b.bezirk_id GROUP BY 1",
    "a rate per resident": "WITH c AS (SELECT LOR, count(*) AS n FROM t GROUP BY 1) "
    "SELECT BEZ, 1000 * sum(n) / sum(E_E) AS rate FROM e LEFT JOIN c ON LOR = RAUMID GROUP BY 1 ORDER BY rate DESC",
    "a join that repeats rows": "SELECT sum(E_E) FROM t JOIN e ON LOR = RAUMID",
    "the same, filtered and grouped": "SELECT BEZ, sum(E_E) FROM t JOIN e ON LOR = RAUMID "
    "WHERE SCHADENSHOEHE > 500 GROUP BY 1",
}
_SPATIAL = {
    "214,173 points in polygons": ("ST_Contains(s.geom, p.geom)", "wfs-erhaltungsverordnungsgebiete"),
    "214,173 points within 50 m of lines": ("ST_DWithin(s.geom, p.geom, 50)", "wfs-fahrradstrassen"),
}
_RESIDENTS = "einwohnerinnen-und-einwohner-in-berlin-in-lor-planungsraumen-am-31-12-2020"


def _with_and_without_audit(prepared: query.Query) -> tuple[float, float]:
    audited = median_ms(lambda: query.run(prepared, 100), 1)
    with patch("app.sql.audit.run.audit", return_value=Audit([], None)):
        return audited, median_ms(lambda: query.run(prepared, 100), 1)


async def _audit_rows(portal: str, cache: Path) -> AsyncIterator[Row]:
    names = {"t": THEFTS, "e": POPULATION, "k": WORKBOOKS[3]}
    refs = {alias: TableRef(dataset_id=name) for alias, name in names.items()}
    async with berlin_services(Settings(**settings_for(portal, cache))) as services:
        for name, sql in _AUDITED.items():
            prepared, _ = await prepare(services, sql, refs)
            # In turns, so that a change in the machine's speed falls on both alike.
            pairs = [_with_and_without_audit(prepared) for _ in range(61)]
            added = statistics.median(audited - bare for audited, bare in pairs)
            usual = statistics.median(bare for _, bare in pairs)
            yield f"The audit of {name}", f"{added:.0f} ms on top of {usual:.0f} ms", "20 ms"


async def _served_rows(portal: str, cache: Path) -> AsyncIterator[Row]:
    with server(portal, cache, wait_seconds=120) as (port, _):
        user = await Session.open(port)

        async def ask(sql: str, **tables: dict[str, Any]) -> float:
            return await seconds_of(user.call("query_data", sql=sql, tables=tables))

        await ask("SELECT count(*) FROM t", t={"dataset_id": THEFTS})
        years = {"dataset_id": _RESIDENTS, "years": [2001, 2020]}
        first, again = [await ask("SELECT year, sum(E_E) FROM e GROUP BY 1", e=years) for _ in range(2)]
        yield "Twenty years of residents, cold", f"{first:.1f} s; repeated {again * 1000:.0f} ms", "5 s"

        first, *later = [await seconds_of(user.call("find_place", query="Sonnenallee 100")) for _ in range(12)]
        yield "An address, cold", f"{first:.1f} s; repeated {statistics.median(later) * 1000:.0f} ms", "repeated 20 ms"

        for name, (test, layer) in _SPATIAL.items():
            tables = {"p": {"dataset_id": "wfs-large"}, "s": {"dataset_id": layer}}
            await ask("SELECT count(*) FROM p UNION ALL SELECT count(*) FROM s", **tables)
            yield name, f"{await ask(f'SELECT count(*) FROM p JOIN s ON {test}', **tables):.1f} s", "3 s"


async def query_rows(shared: Path) -> list[Row]:
    with replay(shared) as portal, tempfile.TemporaryDirectory() as cache:
        return [row for rows in (_served_rows, _audit_rows) async for row in rows(portal, Path(cache))]
