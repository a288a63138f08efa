"""The ways to understand what someone typed: a name, a house number, and where it lies."""

import re
from dataclasses import dataclass, replace

from app.places.names import spelled_out
from app.places.place import Kind

_POSTCODE = r"\b1[0-4]\d{3}\b"
_BEFORE_A_POSTCODE = rf"\b(?:plz|postleitzahl):?\s*(?={_POSTCODE})"
_CITY = r"\b(?:berlin|deutschland|germany)\b"
_NUMBER = (
    r"(?:nr\.?\s*)?(?P<number>\d{1,4})(?!\d|\.\s*[^\W\d])\s*(?P<letter>[a-z]\b)?(?:\s*[-–/]\s*(?:\d+\s*)?[a-z]?\b)?"
)
_NUMBER_LAST = re.compile(rf"(?P<name>.*?[^\W\d].*?)(?<![\d/–-])\s*{_NUMBER}\s*(?P<rest>\D*)")
_NUMBER_FIRST = re.compile(rf"{_NUMBER}\s+(?P<name>\D+)(?P<rest>)")
_STATION_WORDS = r"(?:[su] ){0,2}(?:bahn ?)?(?:bahnhof|bhf|station|haltestelle)|(?:[su] )?[su](?: bahn)?"
_UNSPOKEN = ("strasse", "allee")
_KIND_WORDS = {
    _STATION_WORDS: (Kind.STATION,),
    "bezirk": (Kind.BEZIRK,),
    "ortsteil": (Kind.ORTSTEIL,),
    "plz|postleitzahl": (Kind.POSTCODE,),
    "planungsraum|plr": (Kind.PLANUNGSRAUM, Kind.PLANUNGSRAUM_2019),
    "bezirksregion|bzr": (Kind.BEZIRKSREGION, Kind.BEZIRKSREGION_2019),
    "prognoseraum|pgr": (Kind.PROGNOSERAUM, Kind.PROGNOSERAUM_2019),
}


@dataclass(frozen=True)
class Reading:
    name: str
    """Spelled out, as are the qualifiers."""
    qualifiers: tuple[str, ...] = ()
    number: int | None = None
    letter: str = ""
    kinds: tuple[Kind, ...] = tuple(Kind)
    is_guess: bool = False
    """Its last words are only tried as a district, so a place that lies elsewhere is not even a suggestion."""


def _without_city(text: str) -> str:
    return spelled_out(re.sub(rf"{_CITY}|^\s*in\b", " ", text))


def _with_kind(reading: Reading) -> list[Reading]:
    """As in "Bezirk Pankow", "Pankow (Ortsteil)" and "U-Bahnhof Hermannplatz"."""
    for words, kinds in _KIND_WORDS.items():
        if named := [word for word in reading.qualifiers if re.fullmatch(words, word)]:
            return [replace(reading, kinds=kinds, qualifiers=tuple(q for q in reading.qualifiers if q not in named))]
        bare = re.sub(rf"^(?:{words}) | (?:{words})$", "", reading.name)
        if bare != reading.name:
            return [reading, replace(reading, name=bare, kinds=kinds)]
    return [reading]


def _with_district(reading: Reading) -> list[Reading]:
    """As in "Schloßstraße Steglitz" and "Kastanienallee in Prenzlauer Berg"."""
    words = reading.name.split()
    return [
        replace(
            reading,
            name=" ".join(words[:-count]).removesuffix(" in"),
            qualifiers=(*reading.qualifiers, " ".join(words[-count:])),
            is_guess=True,
        )
        for count in (1, 2)
        if len(words) > count
    ]


def readings_of(typed: str) -> list[Reading]:
    """The likeliest comes first."""
    text = re.sub(_BEFORE_A_POSTCODE, "", typed.lower())
    postcodes = re.findall(_POSTCODE, text)
    parts = [part.strip() for part in re.split(rf"[,;()\[\]]|{_POSTCODE}", text) if _without_city(part)]
    if not parts:
        return [Reading(postcode, kinds=(Kind.POSTCODE,)) for postcode in postcodes[:1]]
    # The address may follow its postcode or the name of a building, and its number may follow a comma.
    if len(parts) > 1 and re.fullmatch(_NUMBER, parts[1]) and not parts[1].startswith("0") and len(parts[1]) < 4:
        parts[:2] = [f"{parts[0]} {parts[1]}"]
    at = next((at for at, part in enumerate(parts) if _NUMBER_LAST.fullmatch(part)), 0)
    main, qualifiers = parts[at], (*postcodes, *map(_without_city, parts[at + 1 :]))
    named = Reading(_without_city(main), qualifiers)
    if postcodes and at == 0 and text.lstrip().startswith(postcodes[0]) and len(parts) == 1:
        others = [Reading(postcodes[0], (named.name,), kinds=(Kind.POSTCODE,), is_guess=True)]
    else:
        others = []
    if address := _NUMBER_LAST.fullmatch(main) or _NUMBER_FIRST.fullmatch(main):
        after = tuple(filter(None, (*qualifiers, _without_city(address["rest"]))))
        number, letter = int(address["number"]), address["letter"] or ""
        found = Reading(spelled_out(address["name"]), after, number, letter, (Kind.ADDRESS,))
        # As in "Warschauer 5".
        in_full = [replace(found, name=f"{found.name} {kind}") for kind in _UNSPOKEN if found.name.endswith("er")]
        return [found, *in_full, *_with_kind(named)]
    whole = [Reading(spelled_out(main), qualifiers)] if spelled_out(main) != named.name else []
    of_kinds = _with_kind(named)
    return [*whole, *of_kinds, *_with_district(of_kinds[-1]), *others]
