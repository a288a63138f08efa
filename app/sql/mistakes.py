"""Where in a query a mistake is, and which word it may be."""

import re
from dataclasses import dataclass

import orjson

from app.core.failures import Failure, Invalid
from app.core.messages import say
from app.core.spelling import shorten
from app.sql import engine
from app.sql.near_names import keyword_meant

_TOKEN = re.compile(r"""--.*|'(?:[^']|'')*'|"(?:[^"]|"")*"|\w+|\S""")
# The parser takes a misspelt keyword for an alias, and stumbles only over what follows.
_LOOKED_BACK = 3
_NAMING_FAILURES = ("unknown-column", "unknown-column-in", "unknown-table", "function-not-available")


@dataclass(frozen=True)
class Mistake:
    start: int
    end: int
    failure: Failure
    corrected: str = ""
    """The query with the word that was meant, if it then parses further."""


def _stumbles_at(sql: str) -> int | None:
    with engine.session({}) as session:
        ((report,),) = session.connection.execute("SELECT json_serialize_sql(?::VARCHAR)", [sql]).fetchall()
    found = orjson.loads(report)
    if found.get("error_type") != "parser" or "position" not in found:
        return None
    return len(sql.encode()[: int(found["position"])].decode(errors="ignore"))


def _line(sql: str, position: int) -> str:
    return str(sql.count("\n", 0, position) + 1)


def syntax_mistake(sql: str) -> Mistake | None:
    if (position := _stumbles_at(sql)) is None:
        return None
    tokens = [token for token in _TOKEN.finditer(sql) if token.start() <= position]
    if not tokens:
        return None
    for token in tokens[: -_LOOKED_BACK - 1 : -1]:
        if meant := keyword_meant(token[0]):
            corrected = sql[: token.start()] + meant + sql[token.end() :]
            if (further := _stumbles_at(corrected)) is None or further > position + len(meant) - len(token[0]):
                failure = Invalid("keyword-misspelt", line=_line(sql, token.start()), typed=token[0], meant=meant)
                return Mistake(token.start(), token.end(), failure, corrected)
    last = tokens[-1]
    if last[0] in "'\"":
        return Mistake(last.start(), len(sql), Invalid("quote-not-closed", line=_line(sql, last.start())))
    before = " ".join(sql[tokens[-min(len(tokens), _LOOKED_BACK)].start() : last.start()].split())
    failure = Invalid("syntax-mistake", line=_line(sql, last.start()), word=shorten(last[0], 60), before=before or "…")
    is_bare_name = len(tokens) > 1 and last[0].isalnum() and not last[0].isupper()
    return Mistake(last.start(), last.end(), failure.adding(say("advice-syntax") if is_bare_name else None))


def mistake_behind(failure: Failure, sql: str) -> Mistake | None:
    if failure.code in _NAMING_FAILURES:
        name = str(failure.messages[0]["name"]).lower()
        token = next((token for token in _TOKEN.finditer(sql) if token[0].strip('"').lower() == name), None)
        return Mistake(token.start(), token.end(), failure) if token else None
    return syntax_mistake(sql) if failure.code == "query-failed" else None
