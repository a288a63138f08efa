"""Picks among a file's sheets, members or layers, or stacks those that match a pattern."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from app.core.failures import Failure, NotFound, Unreadable
from app.core.filters import did_you_mean
from app.core.messages import listed, say
from app.core.spelling import fold, nearest
from app.core.table import Sibling
from app.readers.parsed import Parsed, Part
from app.readers.stacking import stack

_FRONT_MATTER = re.compile(
    r"titel(blatt|seite)?$|deckblatt|cover|impressum|inhalt|erlauterung|erklarung|legende|hinweis|disclaimer|metadat"
    r"|info(s|rmationen)?$|read ?me|lies ?mich|beschreibung|vorbemerkung|glossar|schlussel$|lizenz|licen[cs]e"
    r"|zeichenerkl|abkurzung|notes$|u\d$"
)
_MUCH_HEAVIER = 4
_YEAR = re.compile(r"(?:19|20)\d\d")


def is_front_matter(name: str) -> bool:
    """A cover, a legend or the like, going by its name."""
    return bool(_FRONT_MATTER.match(fold(PurePosixPath(name).stem)))


def _outweighs(part: Part, other: Part) -> bool:
    limit = _MUCH_HEAVIER * other.true_weight
    return part.weight > limit and part.true_weight > limit


def main_part(parts: Sequence[Part]) -> Part:
    """The first substantial part that is no front matter; of a yearly series, the newest."""
    content = [part for part in parts if not is_front_matter(part.name)]
    if not any(part.true_weight for part in content):
        content = [part for part in parts if part.true_weight] or content or list(parts)
    first = next(part for part in content if not any(_outweighs(other, part) for other in content))
    series = [part for part in content if _YEAR.sub("", part.name) == _YEAR.sub("", first.name)]
    newest_first = sorted(series, key=lambda part: _YEAR.findall(part.name), reverse=True)
    return next((part for part in newest_first if part.true_weight), newest_first[0])


def matching(names: Sequence[str], wanted: str) -> list[str]:
    """The names that `wanted` means: itself, loosely spelled, or all that fit it as a pattern."""
    loose = fold(wanted).strip()
    for fits in (
        lambda name: name == wanted,
        lambda name: fold(name).strip() == loose,
        lambda name: (
            loose in (fold(PurePosixPath(name).name), fold(PurePosixPath(name).stem), fold(name.rpartition(":")[2]))
        ),
    ):
        if len(found := [name for name in names if fits(name)]) == 1:
            return found
    return [name for name in names if is_pattern(wanted) and fnmatchcase(fold(name), loose.replace("[", "[[]"))]


def is_pattern(table: str | None) -> bool:
    return bool(table and re.search(r"[*?]", table))


def no_such_table(wanted: str, names: Sequence[str]) -> NotFound:
    if not any(names):
        return NotFound("only-one-table", name=wanted)
    return NotFound("no-such-table", name=wanted).adding(
        did_you_mean(nearest(wanted, names, 1)), say("the-tables-are", names=listed(names, 40))
    )


def _read(part: Part, inner: str | None) -> Parsed:
    parsed = part.read(inner)

    def path(name: str) -> str:
        return "/".join(filter(None, (part.name, name)))

    siblings = [replace(sibling, name=path(sibling.name)) for sibling in parsed.siblings]
    return replace(parsed, name=path(parsed.name), siblings=siblings)


def choose(parts: Sequence[Part], table: str | None) -> Parsed:
    """Read the part that `table` names. A table within a part is named "part/table"."""
    if not parts:
        raise Unreadable("no-table-in-file")
    by_name = {part.name: part for part in parts}
    inner = None
    if not table:
        chosen = [main_part(parts)]
    elif outer := next((part for part in parts if part.name and table.startswith(f"{part.name}/")), None):
        chosen, inner = ([by_name[table]], None) if table in by_name else ([outer], table[len(outer.name) + 1 :])
    elif not (chosen := [by_name[name] for name in matching(list(by_name), table) if name]):
        raise no_such_table(table, list(by_name))
    try:
        if table and inner is None and is_pattern(table) and table not in by_name:
            parsed = replace(
                stack([_read(part, None) for part in chosen if part.true_weight] or [_read(chosen[0], None)]),
                name=table,
            )
        else:
            parsed = _read(chosen[0], inner)
    except Failure as failure:
        others = say("the-tables-are", names=listed(by_name, 20)) if len(parts) > 1 else None
        raise failure.adding(others) from None
    siblings = [Sibling(part.name, part.size, part.title) for part in parts] if len(parts) > 1 else []
    return replace(parsed, siblings=siblings + parsed.siblings)
