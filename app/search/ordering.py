"""The order of hits: relevance first, then the asked place and year, then what opens and is new."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from app.core.remarks import Remark, note
from app.search.facet import Mask
from app.search.index import SearchIndex
from app.search.query import Query
from app.search.relevance import PARTIAL, TOP, Numbers, Relevance, starts_of_runs

Merit = NDArray[np.float64]

# The share of the best hit's relevance from which a dataset is a contender.
_CONTENDER = 0.72
# The share of its series' best relevance from which a dataset fits as well.
_AS_GOOD = 0.9
# What is added to a hit's relevance. Only a contender is lifted by much, so that no year or place beats the topic.
_ASKED_YEAR, _ASKED_YEAR_OFF_TOPIC, _NEAREST_YEAR = 0.4, 0.01, 0.06
_ASKED_DISTRICT, _OTHER_DISTRICT, _NOT_CITYWIDE = 0.25, -0.15, -0.025
_FADING_PER_YEAR = 0.1
# For the leading places, hits that can answer are looked for among so many.
LEADING, _STAND_INS = 3, 50
# The share of the first hit's relevance from which one that can answer is worth the third place.
_WORTH_A_TRY = 0.6


def _district_bonus(index: SearchIndex, districts: set[str], found: Numbers, contends: Mask) -> Merit:
    bits = index.district_bits[found]
    is_local = bits != 0
    if not districts:
        return np.asarray(_NOT_CITYWIDE * is_local)
    is_asked = bits & sum(1 << int(key) for key in districts) != 0
    return np.where(is_asked, _ASKED_DISTRICT * contends, _OTHER_DISTRICT * is_local)


def _year_bonus(index: SearchIndex, years: list[int], found: Numbers, contends: Mask) -> tuple[Merit, Remark | None]:
    """The asked year first. If no contender has it, the nearest year there is, and a note that says so."""
    is_asked = index.covering(years)[found]
    for_asked = np.where(contends, _ASKED_YEAR, _ASKED_YEAR_OFF_TOPIC) * is_asked
    if (is_asked & contends).any():
        return for_asked, None
    is_dated = contends & index.is_dated[found]
    if not is_dated.any():
        return for_asked, note("hits-name-no-year", year=str(years[0]))
    wanted, own = max(years), index.year[found]
    for_nearness = is_dated * _NEAREST_YEAR / (1 + _FADING_PER_YEAR * np.abs(own - wanted))
    instead = "newest" if wanted > own[is_dated].max() else "nearest"
    return for_nearness, note("no-hit-of-that-year", year=str(wanted), instead=instead)


def _one_for_each_series(index: SearchIndex, found: Numbers, scores: Merit, merit: Merit, for_year: Merit) -> Numbers:
    """Best first. A series ranks by its best member, and is shown by the asked year, or else the newest that works."""
    if not len(found):
        return found
    series = index.series[found]
    starts = starts_of_runs(series)
    fits_as_well = scores >= np.maximum.reduceat(scores, starts)[series[starts].searchsorted(series)] * _AS_GOOD
    dated = index.year[found] * index.is_dated[found]
    # The last counts most.
    preferences = (index.usefulness[found], dated, fits_as_well, index.can_answer[found], for_year)
    shown = found[np.lexsort((*(-key.astype(float) for key in preferences), series))[starts]]
    best = np.maximum.reduceat(merit, starts) + index.usefulness[shown]
    return np.asarray(shown[(-best).argsort(kind="stable")])


def by_merit(index: SearchIndex, query: Query, found: Numbers, scores: Merit) -> tuple[list[int], Remark | None]:
    contends = scores >= scores.max(initial=0) * _CONTENDER
    for_year, year_note = np.zeros(len(found)), None
    if query.years and len(found):
        for_year, year_note = _year_bonus(index, query.years, found, contends)
    merit = scores + index.freshness[found] + _district_bonus(index, query.districts, found, contends) + for_year
    return _one_for_each_series(index, found, scores, merit, for_year).tolist(), year_note


def with_answers_near_the_top(index: SearchIndex, relevance: Relevance, ranked: list[int]) -> list[int]:
    """The best hit stays first even if it cannot answer. The next go to those that can, and fit nearly as well."""
    head = ranked[:_STAND_INS]
    able = [number for number in head if index.can_answer[number]]
    for place in range(1, min(LEADING, len(head))):
        if head[place] in able:
            continue
        own = relevance.rank(head[place])
        # Once a Top hit answers, there is no need to put a worse one forward.
        is_answered = any(number in able and relevance.rank(number) == TOP for number in head[:place])
        least = own if is_answered or own <= PARTIAL else own - 1
        _move_first(head, (n for n in able if n not in head[:place] and relevance.rank(n) >= least), place)
    if able and set(able).isdisjoint(head[:LEADING]):
        worth_a_try = _WORTH_A_TRY * relevance.overall[head[0]]
        _move_first(
            head, (n for n in able if n in relevance.best_table or relevance.overall[n] >= worth_a_try), LEADING - 1
        )
    return head + ranked[_STAND_INS:]


def _move_first(numbers: list[int], candidates: Iterator[int], place: int) -> None:
    if (number := next(candidates, None)) is not None:
        numbers.remove(number)
        numbers.insert(place, number)
