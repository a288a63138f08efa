"""Makes sentences of messages, from the Fluent catalogues beside this file.

`en` and `de` speak to a person. `model` holds only what a model is told otherwise than in `en`: exact calls, ids and
settings.
"""

import logging
import re
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from app.core.failures import Failure
from app.core.messages import Listing, Message, Param, listed, say
from app.core.remarks import Remark
from app.core.spelling import shorten

if TYPE_CHECKING:
    from fluent.runtime import FluentBundle

log = logging.getLogger(__name__)
CATALOGUES = Path(__file__).parent
# Fluent gives up on a parameter of more than 2,500 characters.
_LONGEST_PARAMETER = 2_400
_COLUMNS_NAMED = 5
_SENTENCES_KEPT = 1_000
_ENTRY = re.compile(r"^([a-z][\w-]*) *=.*(?:\n(?![a-z#]).*)*", re.MULTILINE)
_REFERENCE = re.compile(r"\{ *([a-z][\w-]*) *\}")


class Voice(StrEnum):
    MODEL = "model"
    ENGLISH = "en"
    GERMAN = "de"


def _language(voice: Voice) -> Voice:
    return Voice.ENGLISH if voice is Voice.MODEL else voice


@cache
def _sources(voice: Voice) -> dict[str, str]:
    """Each wording as it is written, by its code."""
    files = [file for folder in (_language(voice), voice) for file in sorted((CATALOGUES / folder).glob("*.ftl"))]
    return {entry[1]: entry[0] for file in files for entry in _ENTRY.finditer(file.read_text(encoding="utf-8"))}


@cache
def _bundle(code: str, voice: Voice) -> "FluentBundle":
    """One wording and those that it refers to. To parse them all would cost each process a third of a second."""
    from fluent.runtime import FluentBundle
    from fluent.syntax import parse

    bundle, needed = FluentBundle([_language(voice)], use_isolating=False), [code]
    while needed:
        source = _sources(voice)[needed.pop()]
        bundle.add_resource(parse(source, with_spans=False))
        needed += _REFERENCE.findall(source)
    return bundle


@lru_cache(_SENTENCES_KEPT)
def _sentence(code: str, params: tuple[tuple[str, Param], ...], voice: Voice) -> str:
    bundle = _bundle(code, voice)
    arguments = {
        name: value if isinstance(value, int | float) else shorten(word(value, voice), _LONGEST_PARAMETER)
        for name, value in params
    }
    pattern = bundle.get_message(code).value
    assert pattern
    text, errors = bundle.format_pattern(pattern, arguments)
    if errors:
        log.error("The wording of %s is faulty: %s", code, errors)
    return str(text).strip()


def _list(listing: Listing, voice: Voice) -> str:
    quote = "„{}“" if voice is Voice.GERMAN else '"{}"'
    items = (
        quote.format(item) if listing.is_quoted and isinstance(item, str) else word(item, voice)
        for item in listing.items
    )
    shown = listing.joint.join(filter(None, items))
    return word(say("and-more", shown=shown, count=listing.more), voice) if listing.more else shown


def word(what: str | Message | Listing | Remark | Failure, voice: Voice = Voice.MODEL) -> str:
    match what:
        case Message():
            return _sentence(what.code, what.params, voice)
        case Listing():
            return _list(what, voice)
        case Failure():
            return _list(what.cause, voice)
        case Remark():
            text = _sentence(
                what.code, (("columns", listed(what.columns, _COLUMNS_NAMED)), *what.message.params), voice
            )
            return f"{what.table}: {text}" if what.table else text
    return what
