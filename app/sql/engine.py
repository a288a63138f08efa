"""DuckDB with nothing to reach: no files, no network, no extensions, no settings."""

import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import MAXYEAR, MINYEAR
from functools import cache
from typing import TYPE_CHECKING, Any

import polars as pl

from app.berlin.districts import DISTRICT_FILLER, DISTRICT_SPELLINGS, DISTRICTS
from app.core.failures import Failure, Invalid, TooLarge
from app.core.messages import say
from app.core.spelling import shorten
from app.readers.parsed import distinct_names
from app.sql.spatial import functions
from app.sql.spatial.functions import NOT_A_POINT, SQL_TYPE
from app.sql.spatial.joins import with_indexed_joins
from app.sql.spatial.space import Space
from app.workers.process import memory_cap_mb

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

_CONFIGURATION: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "threads": 2,
}
# PROJ crashes on DuckDB's own threads. And DuckDB takes any frame for tiny, and would compare all pairs.
_SPATIAL_CONFIGURATION: dict[str, Any] = {"threads": 1, "nested_loop_join_threshold": 0, "merge_join_threshold": 0}
_SPELLING = "replace(replace(replace(strip_accents(lower(x::VARCHAR)), 'ae', 'a'), 'oe', 'o'), 'ue', 'u')"
_BARE_SPELLING = rf"regexp_replace(regexp_replace({_SPELLING}, '\.0+$', ''), '{DISTRICT_FILLER}|[^a-z0-9]', '', 'g')"
# Keys of four, six or eight digits, or of seven that lost their zero. Five digits could be a postcode.
_KEY = r"regexp_replace(trim(x::VARCHAR), '^([1-9]\d{6})$', '0\1')"
_DISTRICT_OF_KEY = rf"nullif(regexp_extract({_KEY}, '^(0[1-9]|1[0-2])(\d\d){{1,3}}$', 1), '')"
_MIDDLE = "radians((lat1 + lat2) / 2)"
_FLATTENING = f"(1 - 0.00669438 * pow(sin({_MIDDLE}), 2))"
_MACROS = (
    rf"""CREATE MACRO bezirk_id(x) AS CASE WHEN NOT regexp_full_match(x::VARCHAR, '-\d+|\d+[.,]0*[1-9]\d*') THEN
        coalesce({list(DISTRICT_SPELLINGS.values())}[list_position({list(DISTRICT_SPELLINGS)}, {_BARE_SPELLING})],
            {_DISTRICT_OF_KEY}) END""",
    # Flat, with the ellipsoid's radii at the middle latitude: within a metre across Berlin.
    f"""CREATE MACRO distance_m(lon1, lat1, lon2, lat2) AS 6378137 * sqrt(
        pow(radians(lon2 - lon1) * cos({_MIDDLE}), 2) / {_FLATTENING}
        + pow(radians(lat2 - lat1) * 0.99330562, 2) / pow({_FLATTENING}, 3))""",
)
_KEPT_TYPES = re.compile(r"BOOLEAN|U?(?:TINY|SMALL|BIG)INT|U?INTEGER|DOUBLE|VARCHAR|DATE|TIME|TIMESTAMP|HUGEINT")
# DuckDB tells its errors apart only by their text.
_ADVICE = {
    r"\['(shape|west|lon|lat)'\]|array_extract|geos_": say("advice-not-a-geometry"),
    r"\(VARCHAR\)|type VARCHAR|convert string|VARCHAR and|and VARCHAR": say("advice-text-as-number"),
    "Division by zero": say("advice-division-by-zero"),
    "GROUP BY(?! ALL is not supported)": say("advice-group-by"),
    "Ambiguous reference": say("advice-ambiguous-column"),
    "Table with name": say("advice-unknown-table"),
    "syntax error": say("advice-syntax"),
}

BEZIRKE = pl.DataFrame(
    [district[:5] for district in DISTRICTS],
    ["bezirk_id", "bezirk", "area_km2", "centre_lon", "centre_lat"],
    orient="row",
)


class _Stream:
    """Shows DuckDB only the Arrow stream of a frame, so that it needs neither files nor pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)


@cache
def _database(is_spatial: bool) -> "DuckDBPyConnection":
    import duckdb

    # The rest of the worker's cap is for the tables, the result and the libraries.
    own = {"memory_limit": f"{memory_cap_mb() // 2}MB"} | (_SPATIAL_CONFIGURATION if is_spatial else {})
    database = duckdb.connect(config=_CONFIGURATION | own)
    if is_spatial:
        functions.install(database)
    for macro in _MACROS:
        database.execute(macro)
    database.execute("SET GLOBAL TimeZone = 'Europe/Berlin'")
    # Otherwise x / 0 is infinity, which comes first in every ranking and spoils every mean.
    database.execute("SET GLOBAL ieee_floating_point_ops = false")
    database.execute("SET lock_configuration = true")
    return database


def _explained(error: Exception) -> Failure:
    message = str(error)
    if re.search(r"Out of Memory|maximum string size", message, re.I):
        return TooLarge("query-out-of-memory")
    if message.endswith(NOT_A_POINT):
        return Invalid("not-a-point")
    report = re.split(r"\n\s*(?:LINE \d+:|Candidate functions)|Use TRY", re.sub(r"^[\w ]+ Error: ", "", message))[0]
    advice = next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, message)), None)
    return Invalid("query-failed", report=shorten(" ".join(report.split()), 600)).adding(advice)


class Session:
    """A connection that sees the frames that it is given, and no earlier query's."""

    def __init__(self, connection: "DuckDBPyConnection", space: Space | None) -> None:
        self.connection = connection
        self.space = space
        self._deadline: float | None = None
        self._timer: threading.Timer | None = None

    @contextmanager
    def until(self, deadline: float) -> Iterator[None]:
        """A statement that still runs at that time is interrupted."""
        self._deadline = deadline
        try:
            yield
        finally:
            if self._timer:
                self._timer.cancel()
            self._deadline = self._timer = None

    def register(self, name: str, frame: pl.DataFrame) -> None:
        self.connection.register(name, _Stream(frame))

    def sql(self, sql: str) -> "DuckDBPyRelation":
        return self.connection.sql(self._readied(sql))

    def numbers(self, sql: str) -> pl.DataFrame:
        """A result of numbers without nulls. Unlike a relation's, its statement is parsed and bound only once."""
        return pl.DataFrame(self.connection.execute(self._readied(sql)).fetchnumpy())

    def _readied(self, sql: str) -> str:
        # Only now, since many audits ask nothing and a thread is slow to start.
        if self._deadline is not None and not self._timer:
            self._timer = threading.Timer(self._deadline - time.monotonic(), self.connection.interrupt)
            self._timer.start()
        return with_indexed_joins(sql, self.space.layers) if self.space else sql


@contextmanager
def session(frames: Mapping[str, pl.DataFrame], space: Space | None = None) -> Iterator[Session]:
    """With `space`, it has the spatial functions. The engine's errors leave it as failures."""
    import duckdb

    try:
        with _database(space is not None).cursor() as connection, functions.working_in(space):
            opened = Session(connection, space)
            for name, frame in frames.items():
                opened.register(name, frame)
            yield opened
    except (duckdb.FatalException, duckdb.InternalException) as error:
        _database.cache_clear()
        raise _explained(error) from None
    except (duckdb.Error, pl.exceptions.ComputeError) as error:
        # The worker's cap, not the engine's own limit. The pool tries a fresh worker if it sees a MemoryError.
        if re.search(
            r"registered as .* failed: MemoryError|bad_alloc|[Aa]llocation failure|Failed to allocate block", str(error)
        ):
            raise MemoryError from None
        raise _explained(error) from None


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _plain_type(kind: str) -> str:
    if _KEPT_TYPES.fullmatch(kind) or kind == SQL_TYPE:
        return kind
    if re.fullmatch(r"FLOAT|DECIMAL\([\d,]+\)", kind):
        return "DOUBLE"
    return "TIMESTAMP" if re.fullmatch(r"TIMESTAMP[\w ]*", kind) else "VARCHAR"


def _narrowed(column: pl.Series) -> pl.Series:
    """Sums of integers come as 128-bit decimals."""
    if not column.dtype.is_decimal():
        return column
    whole = column.cast(pl.Int64, strict=False)
    return whole if whole.null_count() == column.null_count() else column.cast(pl.Float64)


def fetch(relation: "DuckDBPyRelation", most_rows: int) -> pl.DataFrame:
    """The first rows of a result, in the few types that tables have here and under distinct names."""
    names, kinds = distinct_names(relation.columns), list(map(str, relation.types))
    plain_kinds, first = list(map(_plain_type, kinds)), relation.limit(most_rows)
    # Each step has the statement parsed and bound anew.
    if (names, plain_kinds) != (relation.columns, kinds):
        columns = enumerate(zip(names, plain_kinds, strict=True), 1)
        first = first.project(", ".join(f"#{at}::{kind} AS {quoted(name)}" for at, (name, kind) in columns))
    frame = pl.DataFrame(first)
    for column in (column for column in frame if column.dtype in (pl.Date, pl.Datetime)):
        if not column.dt.year().fill_null(0).filter(column.is_not_null()).is_between(MINYEAR, MAXYEAR).all():
            raise Invalid("date-out-of-range", name=column.name)
    return pl.DataFrame([_narrowed(column) for column in frame])
