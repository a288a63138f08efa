"""Keys are text, and those of a known width get back the leading zero that a spreadsheet took."""

import re
from functools import lru_cache

import polars as pl

from app.berlin.lor import lor_edition
from app.core.spelling import fold

_OF_A_KEY = r"(?:id|nr|nummer|schlussel|key|code|name|ab|bis|neu|alt|geo|ebene)"
_LOR_WORD = (
    rf"(?:lor|raumid|plr|bzr|pgr|bez|planungsraum|bezirksregion|prognoseraum|(?:planungs|prognose)raume(?={_OF_A_KEY}))"
)
# A header's folded letters, and the widths that such a key can have.
_KNOWN_KEYS = (
    (r".*(?:plz|postleitzahl|postcode|zipcode)", (5,)),
    (rf"(?:bez|bezirks?|district){_OF_A_KEY}*", (2,)),
    (rf"{_OF_A_KEY}*{_LOR_WORD}(?:{_LOR_WORD}|{_OF_A_KEY})*", (2, 4, 6, 8)),
    (rf"ortsteils?{_OF_A_KEY}*", (4,)),
    (rf"kapitel{_OF_A_KEY}*", (4,)),
    (rf"einzelplan{_OF_A_KEY}*", (2,)),
    (rf"titel{_OF_A_KEY}*", (5,)),
    (r"funktion|fkz", (3,)),
    (r"(?:.*schlussel|ags|.*telefon(?:nummer|nr)?|tel|.*fax|phone)", ()),
)


@lru_cache(maxsize=1024)
def _widths(name: str) -> tuple[int, ...] | None:
    letters = re.sub("[^a-z]", "", fold(name))[:80]
    # "Einwohner je PLZ" counts; it is no key.
    if re.search(r"\b(?:je|pro|per|anzahl)\b", fold(name)):
        return None
    return next((widths for pattern, widths in _KNOWN_KEYS if re.fullmatch(pattern, letters)), None)


def _looks_like_planungsraeume(name: str, digits: pl.Series) -> bool:
    """Under a header as bare as "id", only keys from across the city, of both lengths, are convincing."""
    if not re.fullmatch(rf"{_OF_A_KEY}+", re.sub("[^a-z]", "", fold(name))):
        return False
    keys = digits.str.zfill(8)
    spread = set(digits.str.len_bytes().unique()) == {7, 8} and keys.str.head(2).n_unique() == 12
    return spread and keys.str.contains("^(?:0[1-9]|1[0-2])").all() and lor_edition(keys) is not None


def is_named_as_key(name: str) -> bool:
    return _widths(name) is not None or bool(re.fullmatch(rf"{_OF_A_KEY}+", re.sub("[^a-z]", "", fold(name))))


def read_keys(name: str, texts: pl.Series) -> pl.Series | None:
    """Distinct texts in their full width, if the column is a known kind of key."""
    bare = texts.str.replace(r"^([0-9]+)[.,]0{1,2}$", "$1")
    # A spreadsheet that took the key for a number may have grouped its digits, too.
    grouped = bare.str.contains(r"^[0-9]{1,2}(?:[., ][0-9]{3})+$")
    bare = bare.str.replace_all("[., ]", "").zip_with(grouped & bool(_widths(name)), bare)
    is_digits = bare.str.contains(r"^[0-9]+$")
    digits = bare.filter(is_digits)
    if 2 * len(digits) < len(texts) or digits.is_empty():
        return None
    widths = (8,) if _looks_like_planungsraeume(name, digits) else _widths(name)
    if widths is None:
        return None
    lengths = bare.str.len_bytes()
    for width in widths:
        # A lone 0 stands for "none", not for a key.
        bare = bare.str.zfill(width).zip_with(is_digits & (lengths == width - 1) & (bare != "0"), bare)
    return bare


_LOR_PARTS = ("bez|bezirk", "pgr|prognoseraum", "bzr|bezirksregion", "plr|planungsraum")


def joined_lor_key(frame: pl.DataFrame) -> pl.Series | None:
    """The statistics office's reports split a Planungsraum's key over four columns, which joins nothing."""
    texts = {re.sub("[^a-z]", "", fold(column.name)): column for column in frame if column.dtype == pl.String}
    parts = [
        next(
            (column for name, column in texts.items() if re.fullmatch(rf"(?:{part})(?:e|en)?{_OF_A_KEY}*", name)), None
        )
        for part in _LOR_PARTS
    ]
    if any(part is None for part in parts) or {"raumid", "plrid"} & texts.keys():
        return None
    keys = pl.select(
        pl.concat_str([part for part in parts if part is not None]).str.extract(r"^([0-9]{8})$")
    ).to_series()
    return keys.alias("RAUMID") if 2 * keys.null_count() < len(keys) else None
