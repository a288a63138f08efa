"""How a failure is told over plain HTTP: its status, and the reader's language."""

from starlette.datastructures import Headers

from app.wording import Voice

STATUS_BY_KIND = {
    "validation": 400,
    "not_found": 404,
    "too_large": 413,
    "unreadable": 422,
    "rate_limit": 503,
    "upstream": 502,
    "timeout": 504,
}


def voice_for(language: str) -> Voice:
    return Voice.GERMAN if language.lower().startswith("de") else Voice.ENGLISH


def voice_of(headers: Headers) -> Voice:
    return voice_for(headers.get("accept-language", ""))
