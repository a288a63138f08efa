"""Small, safe edits to a SoQL query: misspelt field names, and a limit."""

import re
from collections.abc import Sequence

from app.sql.near_names import close_matches

# Strings, comments, system fields and numbers are matched first, so that no name is found inside them.
_TOKEN = re.compile(
    r"""'(?:[^']|'')*'?|"(?:[^"\\]|\\.)*"?|--[^\n]*|/\*.*?\*/|[:@]+\w+|\d[\w.]*|`(?P<quoted>[^`]*)`|(?P<bare>\w+)|\S""",
    re.S,
)
_KEYWORDS = frozenset(
    [
        "select",
        "distinct",
        "from",
        "where",
        "group",
        "by",
        "having",
        "order",
        "asc",
        "desc",
        "limit",
        "offset",
        "search",
        "as",
        "and",
        "or",
        "not",
        "is",
        "null",
        "in",
        "between",
        "like",
        "ilike",
        "true",
        "false",
        "case",
        "when",
        "then",
        "else",
        "end",
        "nulls",
        "first",
        "last",
        "join",
        "left",
        "right",
        "full",
        "inner",
        "outer",
        "on",
        "over",
        "partition",
        "union",
        "intersect",
        "minus",
        "all",
        "except",
        "filter",
        "range",
        "rows",
        "unbounded",
        "preceding",
        "following",
        "current",
        "row",
    ]
)


def _word(token: re.Match[str]) -> str:
    return (token["quoted"] or token["bare"] or "").lower()


def correct_fields(soql: str, fields: Sequence[str], similarity: float) -> tuple[str, dict[str, str]]:
    """The query with each clear slip mended, and what was replaced by what."""
    tokens = list(_TOKEN.finditer(soql))
    around = list(
        zip(
            ["", *(token[0].lower() for token in tokens)],
            tokens,
            [*(token[0] for token in tokens[1:]), ""],
            strict=False,
        )
    )
    untouchable = {*map(str.lower, fields), "", *(_word(token) for before, token, _ in around if before == "as")}
    corrections: dict[str, str] = {}
    for before, token, after in reversed(around):
        name = _word(token)
        if name in untouchable or token[0].lower() in _KEYWORDS or after == "(" or before == ".":
            continue
        if len(matches := close_matches(name, fields, similarity)) == 1:
            group = "quoted" if token["quoted"] else "bare"
            corrections[token[group]] = matches[0]
            soql = soql[: token.start(group)] + matches[0] + soql[token.end(group) :]
    return soql, corrections


def limited(soql: str, rows: int) -> str:
    """Without a LIMIT, Socrata cuts at 1,000 rows and does not say so."""
    words = [token[0].lower() for token in _TOKEN.finditer(soql)]
    last_stage = max((at for at in range(1, len(words)) if words[at - 1 : at + 1] == ["|", ">"]), default=0)
    return soql if "limit" in words[last_stage:] else f"{soql}\nLIMIT {rows}"
