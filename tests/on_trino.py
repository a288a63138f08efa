"""Not part of the usual run: `scripts/trino` starts a real Trino and runs this file."""

import csv
import os
from contextlib import closing

import trino

from app.companions.capacity.database import Database
from app.companions.capacity.settings import SAMPLE_FOLDER, CapacitySettings


async def test_trino_and_duckdb_give_the_same_records():
    where = {"host": "127.0.0.1", "port": int(os.environ["TRINO_PORT"]), "http_scheme": "http", "catalog": "memory"}
    with closing(trino.dbapi.connect(**where, schema="default", user="test")) as connection:
        for file in SAMPLE_FOLDER.glob("*.csv"):
            header, *rows = csv.reader(file.read_text(encoding="utf-8").splitlines())
            typed = ", ".join(f"CAST(? AS {'date' if 'date' in name else 'varchar'})" for name in header)
            values = ", ".join([f"({typed})"] * len(rows))
            cells = [cell or None for row in rows for cell in row]
            connection.cursor().execute(
                f"CREATE TABLE {file.stem} ({', '.join(header)}) AS VALUES {values}", cells
            ).fetchall()
    remote = Database(CapacitySettings(connection=where | {"schema_name": "default"}, username="test"))
    embedded = Database(CapacitySettings())
    assert len(await remote.capacities()) == 24 and await remote.capacities() == await embedded.capacities()
    assert len(await remote.tasks()) == 2 and await remote.tasks() == await embedded.tasks()
