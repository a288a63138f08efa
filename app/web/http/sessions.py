"""Session ids that a later process can recognise, since some clients never recover from a 404 for theirs."""

import logging
import secrets
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from cachetools import TTLCache
from itsdangerous import BadData, TimestampSigner

log = logging.getLogger(__name__)
_LIFETIME_SECONDS = 30 * 86_400
_ENDED_IN_MEMORY = 10_000
_TOKENS_KEPT = 256


@dataclass(frozen=True)
class Session:
    id: str
    """As the SDK knows it."""
    is_from_this_process: bool


class Sessions:
    def __init__(self, secret: str, folder: Path) -> None:
        self._signer = TimestampSigner(secret, salt="sessions")
        # Every request of a session brings the same token.
        self._unsign = lru_cache(_TOKENS_KEPT)(lambda token: self._signer.unsign(token, return_timestamp=True))
        self._process = secrets.token_hex(4)
        self._file = folder / "ended-sessions.sqlite"
        # For when the folder cannot be written.
        self._ended: TTLCache[str, bool] = TTLCache(_ENDED_IN_MEMORY, _LIFETIME_SECONDS)

    def token(self, session_id: str) -> str:
        return self._signer.sign(f"{session_id}.{self._process}").decode()

    def find(self, token: str) -> Session | None:
        """The session behind a token that was issued under this secret, unless its client has ended it."""
        try:
            signed, issued = self._unsign(token)
        except BadData:
            return None
        session_id, process = signed.decode().split(".")
        if process == self._process:
            return Session(session_id, is_from_this_process=True)
        if time.time() - issued.timestamp() > _LIFETIME_SECONDS or self._has_ended(session_id):
            return None
        return Session(session_id, is_from_this_process=False)

    def end(self, session: Session) -> None:
        self._ended[session.id] = True
        try:
            with closing(self._connect()) as database, database:
                database.execute("DELETE FROM ended WHERE at < ?", [time.time() - _LIFETIME_SECONDS])
                database.execute("INSERT OR IGNORE INTO ended VALUES (?, ?)", [session.id, time.time()])
        except sqlite3.Error as error:
            log.debug("An ended session could not be recorded: %s", error)

    def _has_ended(self, session_id: str) -> bool:
        if session_id in self._ended:
            return True
        with suppress(sqlite3.Error), closing(self._connect()) as database:
            return bool(database.execute("SELECT 1 FROM ended WHERE id = ?", [session_id]).fetchone())
        return False

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._file, timeout=0.1)
        try:
            database.executescript(
                "PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS ended (id TEXT PRIMARY KEY, at REAL) WITHOUT ROWID;"
                "CREATE INDEX IF NOT EXISTS ended_at ON ended (at);"
            )
        except sqlite3.Error:
            database.close()
            raise
        return database
