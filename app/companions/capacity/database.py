"""The two read-only queries, on Trino or on DuckDB over CSV files."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, TypeVar, cast

import polars as pl
from cachetools import TTLCache

from app.companions.capacity.settings import SAMPLE_FOLDER, CapacitySettings
from app.companions.failures import without_secrets
from app.core.failures import Failure, Invalid, NotFound, Upstream
from app.core.spelling import shorten
from app.readers.formats.sniff import decoded
from app.workers.flights import record_cache

T = TypeVar("T")

_PUBLISHED = "Veröffentlicht"
_TRINO_SECONDS = 40
_CAPACITIES = """
    SELECT c.{capacity_id}, r.{role_name}, c.{capacity_start}, c.{capacity_end}, k.{competence_name}
    FROM {capacities} c
    LEFT JOIN {roles} r ON r.{role_id} = c.{capacity_role}
    LEFT JOIN {competences} k ON k.{competence_capacity} = c.{capacity_id}
    WHERE c.{capacity_deletion} IS NULL ORDER BY 1, 5"""
_TASKS = """
    SELECT t.{task_id}, t.{task_title}, t.{task_description}, t.{task_start}, t.{task_end}, s.{skill_name}
    FROM {tasks} t
    LEFT JOIN {skills} s ON s.{skill_task} = t.{task_id}
    WHERE t.{task_status} = ? ORDER BY 1, 6"""


@dataclass(frozen=True)
class Capacity:
    id: str
    role: str
    start: date | None
    end: date | None
    competences: tuple[str, ...]


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    description: str
    start: date | None
    end: date | None
    skills: tuple[str, ...]


def _read_csv(file: Path) -> pl.DataFrame:
    """The first line is the header and every cell is text, so that an id or a name stays as it is written."""
    text = decoded(file.read_bytes())
    separator = max(",;\t", key=text.partition("\n")[0].count)
    cells = pl.read_csv(text.encode(), separator=separator, infer_schema=False).rename(str.strip)
    cells = cells.select(pl.all().str.strip_chars().replace(["", "NULL"], None))
    return cells.filter(pl.any_horizontal(pl.all().is_not_null()))


def _day(value: object) -> date | None:
    """An ISO date, or one as a German spreadsheet saves it."""
    if not value:
        return None
    text = str(value)[:10]
    try:
        return date.fromisoformat("-".join(reversed(text.split("."))))
    except ValueError:
        raise Invalid("capacity-bad-date", text=text) from None


def _collected(rows: Sequence[Sequence[Any]]) -> list[tuple[tuple[Any, ...], tuple[str, ...]]]:
    """Joined rows as one record each, with the list of its last column."""
    lists: dict[tuple[Any, ...], dict[str, None]] = {}
    for *record, item in rows:
        lists.setdefault(tuple(record), {}).update({str(item).strip(): None} if item and str(item).strip() else {})
    return [(record, tuple(items)) for record, items in lists.items()]


class Database:
    def __init__(self, settings: CapacitySettings) -> None:
        self._settings = settings
        self._cache: TTLCache[str, Any] = TTLCache(2, settings.data_seconds)
        self._lock = asyncio.Lock()

    async def capacities(self) -> list[Capacity]:
        def build(record: tuple[Any, ...], competences: tuple[str, ...]) -> Capacity:
            return Capacity(str(record[0]), record[1] or "", _day(record[2]), _day(record[3]), competences)

        return await self._load(_CAPACITIES, [], build)

    async def tasks(self) -> list[Task]:
        def build(record: tuple[Any, ...], skills: tuple[str, ...]) -> Task:
            return Task(str(record[0]), record[1] or "", record[2] or "", _day(record[3]), _day(record[4]), skills)

        return await self._load(_TASKS, [_PUBLISHED], build)

    async def task(self, task_id: str) -> Task:
        if found := next((task for task in await self.tasks() if task.id == task_id.strip()), None):
            return found
        raise NotFound("no-such-task", id=task_id)

    async def _load(
        self, template: str, parameters: list[str], build: Callable[[tuple[Any, ...], tuple[str, ...]], T]
    ) -> list[T]:
        names = {key: ".".join(f'"{part}"' for part in name.split(".")) for key, name in self._settings.names}
        run = self._ask_trino if self._settings.connection.host else self._ask_duckdb
        async with self._lock:
            records = self._cache.get(template)
            record_cache(hit=records is not None)
            if records is None:
                try:
                    rows = await asyncio.to_thread(run, template.format(**names), parameters)
                    records = self._cache[template] = [build(*record) for record in _collected(rows)]
                except Failure:
                    raise
                # The two drivers and their HTTP stack share no base class.
                except Exception as error:
                    cause = without_secrets(str(error), self._settings.password).replace(
                        self._settings.username or "\0", "[user]"
                    )
                    raise Upstream(
                        "capacity-database-failed", exception=type(error).__name__, report=shorten(cause, 400)
                    ) from None
        return cast(list[T], records)

    def _ask_duckdb(self, sql: str, parameters: list[str]) -> list[Any]:
        from app.sql.engine import session

        names, folder = self._settings.names, self._settings.data_dir or SAMPLE_FOLDER
        tables = [
            name
            for name in (names.capacities, names.roles, names.competences, names.tasks, names.skills)
            if f'"{name}"' in sql
        ]
        frames = {name: _read_csv(folder / f"{name}.csv") for name in tables}
        with session(frames) as opened:
            return opened.connection.execute(sql, parameters).fetchall()

    def _ask_trino(self, sql: str, parameters: list[str]) -> list[Any]:
        import trino

        settings, where = self._settings, self._settings.connection
        if not settings.username or (where.http_scheme == "https" and not settings.password):
            raise Invalid("trino-needs-login")
        # A password never travels unencrypted.
        password = settings.password if where.http_scheme == "https" else None
        connection = trino.dbapi.connect(
            host=where.host,
            port=where.port,
            http_scheme=where.http_scheme,
            catalog=where.catalog,
            schema=where.schema_name,
            user=settings.username,
            auth=password and trino.auth.BasicAuthentication(settings.username, password.get_secret_value()),
            request_timeout=_TRINO_SECONDS,
            max_attempts=2,
        )
        with closing(connection):
            return list(connection.cursor().execute(sql, parameters or None).fetchall())
