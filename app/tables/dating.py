"""What the name of a dataset, file or sheet says of its date, and which names are editions of one thing."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from app.catalog.models import years_in
from app.core.spelling import fold

T = TypeVar("T")

YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")
_SHORT_SPAN = re.compile(r"(?<!\d)((?:19|20)\d\d)[/_-](\d\d)(?![\d.-])")
_DAY_FIRST = re.compile(r"(?<!\d)(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?= ?(?:19|20)\d\d)")
_YEAR_FIRST = re.compile(r"(?<=(?:19|20)\d\d)[-_](?P<month>0[1-9]|1[0-2])(?:[-_](?P<day>\d\d))?(?!\d)")
_MONTH_FIRST = re.compile(r"(?<![\w./-])(?P<day>)(?P<month>0[1-9]|1[0-2])[/.](?=(?:19|20)\d\d)")
_MONTHS = [
    *("januar", "februar", "marz", "april", "mai", "juni"),
    *("juli", "august", "september", "oktober", "november", "dezember"),
]
_MONTH_NAME = re.compile(rf"(?<![a-z])(?:(?P<day>\d\d?)\. ?)?(?P<month>{'|'.join(_MONTHS)})(?![a-z])")
_STARTS = [name[:3] for name in _MONTHS]
_SHORT_MONTH = re.compile(
    rf"(?<![a-z])(?:(?P<day>\d\d?)\. ?)?(?P<month>sept|{'|'.join(_STARTS)})(?=[. _-]*(?:19|20)\d\d)"
)
_ANY_MONTH = "|".join(_MONTHS)
_MONTH_SPAN = re.compile(rf"(?<![a-z])({_ANY_MONTH})[ _]*(?:bis|-|–)[ _]*({_ANY_MONTH})(?![a-z])")
_MONTHS_IN = {"quartal": 3, "q": 3, "halbjahr": 6, "hj": 6, "h": 6}
_PARTS_OF_A_YEAR = (
    re.compile(r"(?<![a-z\d])(?P<number>[1-4])\.?[ _]?(?P<part>quartal|halbjahr|hj)(?![a-z])"),
    re.compile(r"(?<![a-z])(?P<part>(?:quartal|halbjahr|hj)(?=[ _]?\d)|[qh](?=\d))[ _]?(?P<number>[1-4])(?![a-z\d])"),
)
_VERSION = re.compile(r"(?<![a-z])(?:korrigiert|vorlaufig|endgultig|revidiert|aktualisiert)e?(?![a-z])")
_AS_OF = re.compile(r"\bstand\b:? ?[\d.-]+")


@dataclass(frozen=True)
class Dated:
    subject: str
    """The name without its date."""
    years: tuple[int, ...]
    month: int = 0
    day: int = 0
    first_month: int = 0
    """Of a quarter or the like, of which `month` is the last."""

    @property
    def months(self) -> set[int]:
        """Those that it covers of its year."""
        return set(range(self.first_month or self.month, self.month + 1) if self.names_a_month else range(1, 13))

    @property
    def names_a_month(self) -> bool:
        """Such an edition may count only that month, whereas a day is one on which a stock was taken."""
        return bool(self.month and not self.day)

    @property
    def within_year(self) -> str:
        if self.first_month:
            return f"{self.first_month:02}–{self.month:02}"
        return f"{self.day:02}.{self.month:02}." if self.day else f"{self.month:02}" if self.month else ""


def _written_out(span: re.Match[str]) -> str:
    following = str(int(span[1]) + 1)
    return f"{span[1]}/{following}" if following[2:] == span[2] else span[0]


def _within_its_year(text: str) -> tuple[str, int, int, int]:
    """The rest of the text, and the month, day and first month that it names."""
    if found := _MONTH_SPAN.search(text):
        first, last = (_MONTHS.index(name) + 1 for name in found.groups())
        if first < last:
            return _MONTH_SPAN.sub(" ", text), last, 0, first
    for pattern in _PARTS_OF_A_YEAR:
        if (found := pattern.search(text)) and (last := int(found["number"]) * _MONTHS_IN[found["part"]]) <= 12:
            return pattern.sub(" ", text), last, 0, last - _MONTHS_IN[found["part"]] + 1
    for pattern in (_DAY_FIRST, _YEAR_FIRST, _MONTH_FIRST, _MONTH_NAME, _SHORT_MONTH):
        if found := pattern.search(text):
            month = int(found["month"]) if found["month"].isdigit() else _STARTS.index(found["month"][:3]) + 1
            return pattern.sub(" ", text), month, int(found["day"] or 0), 0
    return text, 0, 0, 0


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text))


@lru_cache(10_000)
def dated(name: str) -> Dated:
    if not YEAR.search(text := fold(name)):
        return Dated(_words(text), ())
    text = _SHORT_SPAN.sub(_written_out, text)
    # "Daten 2019 (Stand 01.03.2021)" is about 2019.
    if years_in(undated := _AS_OF.sub(" ", text)):
        text = undated
    if not (years := tuple(sorted(years_in(text)))):
        return Dated(_words(text), ())
    rest, *within = _within_its_year(text)
    return Dated(_words(_VERSION.sub(" ", YEAR.sub(" ", rest))), years, *within)


def has_several_a_year(dates: Collection[Dated]) -> bool:
    """A year alone and its last day are one edition, but a year and one of its months are two."""
    known = {(date.years, date.within_year) for date in dates if date.month}
    months = {date.years for date in dates if date.names_a_month}
    return len(known) > len({years for years, _ in known}) or any(not d.month and d.years in months for d in dates)


def one_a_year(own: Dated, editions: Mapping[T, Dated]) -> list[T]:
    """Of editions that come more often than yearly, those of the same day or month as `own`."""
    if not has_several_a_year(editions.values()):
        return list(editions)
    return [edition for edition, date in editions.items() if date.within_year == own.within_year]


def editions_like(own: Dated, dates: Mapping[T, Dated]) -> list[T]:
    """Those whose names differ from `own` only by their dates; none unless they are of several years."""
    found = one_a_year(own, {key: date for key, date in dates.items() if date.years and date.subject == own.subject})
    return found if own.years and len({dates[key].years for key in found}) > 1 else []
