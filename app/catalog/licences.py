"""A licence by its name and version, as far as the record tells them."""

import re
from collections.abc import Callable

from app.core.spelling import fold

_SPELLED_OUT = {
    r"dl-(de-by|by-de)\W2\W0": "Datenlizenz Deutschland – Namensnennung – Version 2.0",
    r"dl-(de-zero|zero-de)\W2\W0": "Datenlizenz Deutschland – Zero – Version 2.0",
}
# There is only one version of these.
_ONLY_VERSION = {"cc-zero": "1.0", "odc-odbl": "1.0", "odc-by": "1.0", "odc-pddl": "1.0"}
_VERSION = re.compile(r"(?<![\d.])(\d)[.-](\d)(?![\d.])(?:/(de)\b)?")
_ABBREVIATIONS = {
    "creative commons": "cc",
    "cc0|cc 0|cczero": "cc zero",
    "datenlizenz(?: deutschland)?": "dl",
    "attribution|namensnennung": "by",
    "share ?alike": "sa",
    "non ?commercial": "nc",
    "no ?derivatives": "nd",
    "open database licen[cs]e": "odbl",
    "de|version|licen[cs]e|lizenz|international": "",
}
_CONDITIONS = {"by", "sa", "nc", "nd"}


def licence_name(title: str, identifier: str, url: str) -> str:
    name = title or identifier
    name = next((full for pattern, full in _SPELLED_OUT.items() if re.fullmatch(pattern, name.lower())), name)
    if not name or _VERSION.search(name):
        return name
    if found := _VERSION.search(identifier) or _VERSION.search(url):
        return f"{name} {found[1]}.{found[2]} {(found[3] or '').upper()}".strip()
    if identifier in _ONLY_VERSION:
        return f"{name} {_ONLY_VERSION[identifier]}"
    return name


def licence_terms(name: str) -> tuple[frozenset[str], str]:
    """A licence as the words of its abbreviation, and its version: "CC-BY 4.0" and its full name come out alike."""
    text = fold(name)
    version = _VERSION.search(text)
    text = " ".join(re.findall(r"[a-z0-9]+", _VERSION.sub(" ", text)))
    for phrase, abbreviation in _ABBREVIATIONS.items():
        text = re.sub(rf"\b(?:{phrase})\b", abbreviation, text)
    return frozenset(text.split()), f"{version[1]}.{version[2]}" if version else ""


def licence_test(typed: str) -> Callable[[str], bool]:
    """A missing version means any. CC BY does not take in CC BY-SA, but "CC" or "Zero" alone take in all of theirs."""
    wanted, version = licence_terms(typed)
    is_whole_name = "cc" in wanted and len(wanted) > 1

    def fits(name: str) -> bool:
        terms, own_version = licence_terms(name)
        agrees = wanted & _CONDITIONS == terms & _CONDITIONS if is_whole_name else True
        return bool(wanted) and wanted <= terms and agrees and version in ("", own_version)

    return fits
