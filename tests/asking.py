"""Runs a query in this process, as a worker does, on tables that are given as files' contents."""

import atexit
import json
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from app.cache.files import CachedFile
from app.core.remarks import Weight, merged
from app.readers.parsed import ReadOptions
from app.sql.audit.inspection import Use
from app.sql.query import Query, QueryTable, run
from app.tables.parquet import store_file
from app.tables.views import View
from app.wording import word

_FOLDER = tempfile.TemporaryDirectory()
atexit.register(_FOLDER.cleanup)


@cache
def stored(content, sheet):
    folder = Path(tempfile.mkdtemp(dir=_FOLDER.name))
    source = CachedFile.write(folder / "source", content.encode() if isinstance(content, str) else content)
    saved = store_file(source, sheet, ReadOptions(), folder)
    return QueryTable(View(saved.file), saved.info)


@dataclass
class Asked:
    rows: list
    columns: list
    remarks: list
    tables: dict

    @property
    def warnings(self):
        return [remark for remark in self.remarks if remark.weight is Weight.WARNING]

    @property
    def codes(self):
        return [remark.code for remark in self.warnings]

    @property
    def said(self):
        return " ".join(map(word, self.remarks))

    def mended(self):
        """The rows of the query that the first warning offers, which must draw no warning itself."""
        again = ask(self.warnings[0].fix.sql, **self.tables)
        assert not again.warnings, again.said
        return again.rows


def ask(sql, use=Use.TABLE, **tables):
    """A table is a file's content, or that and a sheet."""
    given = {name: stored(*(table if isinstance(table, tuple) else (table, None))) for name, table in tables.items()}
    result = run(Query(sql, given, {}, 50, 100_000, 60), 10_000, use)
    return Asked(result.frame.rows(), result.frame.columns, merged(result.findings.remarks), tables)


def csv(header, rows):
    return "\n".join([header, *(";".join("" if cell is None else str(cell) for cell in row) for row in rows)])


def geojson(shapes, **columns):
    """Shapes in degrees, numbered in the column `nr`."""
    features = [
        {
            "type": "Feature",
            "geometry": shape and shape.__geo_interface__,
            "properties": {"nr": at, **{name: cells[at] for name, cells in columns.items()}},
        }
        for at, shape in enumerate(shapes)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def assert_warned(answer, code, true):
    """`true` are the rows of the offered query, if one is expected."""
    assert answer.codes == [code], answer.said
    if true:
        assert answer.mended() == true
