"""Which colour a value gets."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from app.core.spelling import fold, squash

# Okabe and Ito's colours, then four of Paul Tol's: twelve, one for each Bezirk.
PALETTE = [
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000",
    "#332288", "#999933", "#882255", "#999999",
]  # fmt: skip
# ColorBrewer's YlGnBu and RdBu.
RISING = ["#ffffcc", "#c7e9b4", "#7fcdbb", "#41b6c4", "#1d91c0", "#225ea8", "#0c2c84"]
BELOW_ZERO, ABOVE_ZERO = ["#2166ac", "#67a9cf", "#d1e5f0"], ["#fddbc7", "#ef8a62", "#b2182b"]
_PARTIES = {
    r"spd|sozialdemokratische partei.*": "#E3000F",
    r"cdu|cdu csu|union|christlich demokratische union.*": "#000000",
    r"(b(undnis)? ?90 )?(die )?grunen?( b ?90)?": "#46962B",
    r"(die )?linke|pds": "#BE3075",
    r"afd|alternative fur deutschland": "#009EE0",
    r"fdp|f d p|freie demokratische partei": "#FFCC00",
    r"bsw|bundnis sahra wagenknecht.*": "#792351",
    r"piraten(partei)?": "#FF8800",
    r"volt": "#562883",
    r"tierschutzpartei": "#00747A",
    r"(die )?partei": "#870E2F",
    r"frei?e wahler|fw": "#F7A800",
}
_OTHER_PARTIES = r"sonstige|andere|ubrige|others?"
_GREY = "#999999"
_ABOUT_VOTES = r"\b(anteil|stimmen|zweitstimmen|erststimmen|prozent|in)\b"


def _words(value: str) -> str:
    return " ".join(re.sub(rf"{_ABOUT_VOTES}|[\W_]", " ", fold(value)).split())


def _party_colours(values: Sequence[str]) -> dict[str, str]:
    """One "Union" or "Linke" among other things is no party."""
    found = {
        value: colour for value in values for name, colour in _PARTIES.items() if re.fullmatch(name, _words(value))
    }
    if len(found) < 2:
        return {}
    return found | {value: _GREY for value in values if re.match(_OTHER_PARTIES, _words(value))}


def own_colours(values: Sequence[str], chosen: Mapping[str, str] | Sequence[str] | None) -> dict[str, str]:
    """Those of the values that were given a colour, or have one by custom."""
    if isinstance(chosen, Sequence):
        return dict(zip(values, chosen, strict=False))
    by_spelling = {squash(value): colour for value, colour in (chosen or {}).items()}
    return _party_colours(values) | {v: by_spelling[squash(v)] for v in values if squash(v) in by_spelling}


def completed(values: Sequence[str], own: Mapping[str, str]) -> list[str]:
    taken = {colour.upper() for colour in own.values()}
    spare = (colour for colour in PALETTE if colour not in taken)
    return [own.get(value) or next(spare, _GREY) for value in values]


def _channels(colour: str) -> list[int]:
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    return list(bytes.fromhex(digits))


def ramp(chosen: Mapping[str, str] | Sequence[str] | None) -> list[str] | None:
    """The chosen stops of a scale of amounts. A single colour is the end of one that starts near white."""
    if not isinstance(chosen, Sequence):
        return None
    return list(chosen) if len(chosen) > 1 else ["#f4f4f4", chosen[0]]


def steps(stops: Sequence[str], count: int) -> list[str]:
    """`count` colours, evenly along the stops."""
    channels, places = np.array([_channels(stop) for stop in stops]).T, np.linspace(0, len(stops) - 1, count)
    mixed = np.column_stack([np.interp(places, range(len(stops)), channel) for channel in channels])
    return ["#" + bytes(row).hex() for row in mixed.round().astype(int).tolist()]
