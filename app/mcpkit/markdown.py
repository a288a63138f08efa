"""Markdown in which text from users or data stays text, and cannot pose as a line that clients parse."""

import json
import re
from collections.abc import Iterable, Sequence

from app.core.failures import Failure
from app.core.remarks import Remark, Weight
from app.core.spelling import shorten
from app.core.values import plain
from app.wording import word

_ESCAPES = str.maketrans({sign: f"\\{sign}" for sign in "\\*`|<"})
_MAY_HAVE_MARKUP = re.compile(r"[\\*`|<\[\]~&_\0-\x1f\x7f\x85\u2028\u2029]")
_INLINE_MARKUP = re.compile(r"(?<=\])\(|(?<=\[DOWNLOAD):|~(?=~)|&(?=#?\w+;)", re.I)
_OPENS_EMPHASIS = re.compile(r"(?<!\w)_")
_CLOSES_EMPHASIS = re.compile(r"(?<!_)_++(?!\w)")
_CONTROLS = re.compile(r"[\0-\x1f\x7f\x85\u2028\u2029]+")
_ACTIVE_IN_JSON = re.compile(r"`|\*(?=\*)|\[(?=DOWNLOAD)|[\x85\u2028\u2029]")
_JSON = json.JSONEncoder(ensure_ascii=False, default=str)
_LONGEST_MESSAGE = 6_000
_LONGEST_REMARK = 1_000


def escape(text: str) -> str:
    """One line of inert text. Underscores within words stay bare, since column names are copied from here."""
    if not _MAY_HAVE_MARKUP.search(text):
        return text
    text = _INLINE_MARKUP.sub(r"\\\g<0>", _CONTROLS.sub(" ", text).translate(_ESCAPES))
    return _CLOSES_EMPHASIS.sub(lambda run: "\\_" * len(run[0]), text) if _OPENS_EMPHASIS.search(text) else text


def prose(text: str) -> str:
    """Like `escape`, for our own sentences that quote data: a lone * in a call that they offer stays usable."""
    return re.sub(r"(?<!\\\*)\\\*(?!\\\*)", "*", escape(text)) if text.count("*") == 1 else escape(text)


def table_line(cells: Iterable[object], longest: int | None = None) -> str:
    def cell(value: object) -> str:
        return escape(shorten(value, longest) if longest else value) if isinstance(value, str) else plain(value)

    return f"| {' | '.join(map(cell, cells))} |"


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    return "\n".join([table_line(header), "|" + "---|" * len(header), *map(table_line, rows)])


def inert_json(value: object) -> str:
    """JSON that means the same, with no character that ends a code span or starts a parsed line."""
    return _ACTIVE_IN_JSON.sub(lambda sign: f"\\u{ord(sign[0]):04x}", _JSON.encode(value))


def call(tool: str, **arguments: object) -> str:
    """An exact call, ready to copy."""
    given = ", ".join(f"{name}={inert_json(value)}" for name, value in arguments.items() if value is not None)
    return f"`{tool}({given})`"


def field(name: str, text: str) -> str:
    return f"**{name}**: {escape(text)}" if text else ""


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def blocks(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def fitting(texts: Iterable[str], budget: int) -> list[str]:
    """The first lines that fit into so many characters."""
    kept = []
    for text in texts:
        if (budget := budget - len(text) - 1) < 0:
            break
        kept.append(text)
    return kept


def within(texts: Iterable[str], budget: int, noun: str) -> list[str]:
    """The first lines that fit, and a count of the rest."""
    texts = list(texts)
    kept = fitting(texts, budget)
    return kept if len(kept) == len(texts) else [*kept, f"… and {len(texts) - len(kept):,} more {noun}"]


def _worded(remarks: Iterable[Remark]) -> list[str]:
    def with_its_query(remark: Remark) -> str:
        text, sql = prose(shorten(word(remark), _LONGEST_REMARK)), remark.fix.sql if remark.fix else ""
        return f"{text} Instead: `sql={inert_json(sql)}`" if 0 < len(sql) <= _LONGEST_REMARK else text

    return list(dict.fromkeys(map(with_its_query, remarks)))


def warnings(remarks: Iterable[Remark], budget: int = 4_000) -> str:
    """Those of the remarks that are warnings."""
    texts = _worded(remark for remark in remarks if remark.weight is Weight.WARNING)
    return lines(*within((f"**Warning**: {text}" for text in texts), budget, "warnings"))


def notes(remarks: Iterable[Remark], budget: int = 2_500) -> str:
    """Those of the remarks that are no warnings; what affects numbers comes first."""
    others = (remark for remark in remarks if remark.weight is not Weight.WARNING)
    texts = _worded(sorted(others, key=lambda remark: not remark.affects_numbers))
    return lines("**Notes**", *within((f"- {text}" for text in texts), budget, "notes")) if texts else ""


def next_steps(*steps: str) -> str:
    return lines("**Next steps**", *within((f"- {step}" for step in steps if step), 4_500, "steps"))


def error(failure: Failure) -> str:
    excerpt = lines(*(f"> {escape(line)}" for line in failure.excerpt.splitlines()))
    cause = prose(shorten(word(failure), _LONGEST_MESSAGE))
    return blocks(f"**Error**: {failure.kind}", cause, excerpt and f"The file starts:\n{excerpt}")
