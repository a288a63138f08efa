"""A licence by its name and version, as far as the record tells them."""

import re

_SPELLED_OUT = {
    r"dl-(de-by|by-de)\W2\W0": "Datenlizenz Deutschland – Namensnennung – Version 2.0",
    r"dl-(de-zero|zero-de)\W2\W0": "Datenlizenz Deutschland – Zero – Version 2.0",
}
# There is only one version of these.
_ONLY_VERSION = {"cc-zero": "1.0", "odc-odbl": "1.0", "odc-by": "1.0", "odc-pddl": "1.0"}
_VERSION = re.compile(r"(?<![\d.])(\d)[.-](\d)(?![\d.])(?:/(de)\b)?")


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
