"""From a query to a page of hits: relevance first, then the asked place and year, then what opens and is new."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.catalog.models import Dataset
from app.core.remarks import Remark, note
from app.search.facet import Mask
from app.search.filters import Filters, passing_all
from app.search.index import SearchIndex
from app.search.inside import Inside
from app.search.query import Concept, Query, read_query
from app.search.relevance import MATCHES, PROMINENT, Match, Numbers, Relevance
from app.search.words import words

Sort = Literal["relevance", "newest", "modified", "title"]
Merit = NDArray[np.float64]

# Shares of the best hit's relevance: below the first a dataset is no hit, above the second it is a contender.
_WORTH_LISTING, _CONTENDER = 0.4, 0.72
# The share of its series' best relevance from which a dataset fits as well.
_AS_GOOD = 0.9
# What is added to a hit's relevance. Only a contender is lifted by much, so that no year or place beats the topic.
_ASKED_YEAR, _ASKED_YEAR_OFF_TOPIC, _NEAREST_YEAR = 0.4, 0.01, 0.06
_ASKED_DISTRICT, _OTHER_DISTRICT, _NOT_CITYWIDE = 0.25, -0.15, -0.025
_FADING_PER_YEAR = 0.1
_WORDS_TO_CORRECT = 4
# For the leading places, hits that can answer are looked for among so many.
_LEADING, _STAND_INS = 3, 50


class Hit(NamedTuple):
    dataset: Dataset
    match: Match
    inside: Inside | None


class Results(NamedTuple):
    hits: list[Hit]
    total: int
    datasets: int
    concepts: list[Concept]
    unknown_words: list[str]
    suggestions: list[str]
    fits: bool
    fits_unfiltered: bool
    year_note: Remark | None
    unfiltered: Mask
    """The datasets that fit the query. Filters only take away from them, so that a facet's count is what it gives."""
    passing: dict[str, Mask]


def _asked_for(index: SearchIndex, text: str, query: Query) -> Mask:
    allowed = np.ones(len(index.datasets), dtype=bool)
    if not query.concepts and query.years:
        allowed &= index.facets.of_years(query.years)
    elif not query.concepts and text.strip(" *"):
        allowed[:] = False
    for root in query.excluded:
        allowed &= index.stem_scores(root) < PROMINENT
    return allowed


def _district_bonus(index: SearchIndex, districts: set[str], found: Numbers, contends: Mask) -> Merit:
    bits = index.district_bits[found]
    is_local = bits != 0
    if not districts:
        return np.asarray(_NOT_CITYWIDE * is_local)
    is_asked = bits & sum(1 << int(key) for key in districts) != 0
    return np.where(is_asked, _ASKED_DISTRICT * contends, _OTHER_DISTRICT * is_local)


def _year_bonus(index: SearchIndex, years: list[int], found: Numbers, contends: Mask) -> tuple[Merit, Remark | None]:
    """The asked year first. If no contender has it, the nearest year there is, and a note that says so."""
    is_asked = index.facets.of_years(years)[found]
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
    is_first = np.diff(index.series[found], prepend=-1) != 0
    starts, series = is_first.nonzero()[0], is_first.cumsum() - 1
    fits_as_well = scores >= np.maximum.reduceat(scores, starts)[series] * _AS_GOOD
    dated = index.year[found] * index.is_dated[found]
    # The last counts most.
    preferences = (index.usefulness[found], dated, fits_as_well, index.can_answer[found], for_year)
    shown = found[np.lexsort((*(-key.astype(float) for key in preferences), series))[starts]]
    best = np.maximum.reduceat(merit, starts) + index.usefulness[shown]
    return np.asarray(shown[(-best).argsort(kind="stable")])


def _with_answers_near_the_top(index: SearchIndex, relevance: Relevance, ranked: Numbers) -> Numbers:
    """The best hit stays first even if it cannot answer. The next go to those that can, and fit nearly as well."""
    head: list[int] = ranked[:_STAND_INS].tolist()
    if index.can_answer[head[1:_LEADING]].all():
        return ranked
    fit = {number: MATCHES.index(match) for number, match in zip(head, relevance.matches(head), strict=True)}
    for place in range(1, min(_LEADING, len(head))):
        least = max(fit[head[place]] - 1, min(fit[head[place]], MATCHES.index("Partial")))
        if able := [number for number in head[place:] if index.can_answer[number] and fit[number] >= least]:
            head.remove(able[0])
            head.insert(place, able[0])
    # Rather than three that cannot answer, the third is a table that has a part of the query inside.
    with_a_table = (number for number in head if index.can_answer[number] and relevance.best_table[number] >= 0)
    if not index.can_answer[head[:_LEADING]].any() and (third := next(with_a_table, None)) is not None:
        head.remove(third)
        head.insert(_LEADING - 1, third)
    return np.concatenate((head, ranked[_STAND_INS:]))


def _sorted(index: SearchIndex, ranked: Numbers, sort: Sort) -> list[int]:
    numbers: list[int] = ranked.tolist()
    match sort:
        case "title":
            numbers.sort(key=lambda number: words(index.datasets[number].title))
        case "modified":
            numbers.sort(key=lambda number: index.datasets[number].modified, reverse=True)
        case "newest":
            numbers.sort(key=lambda number: (index.year[number], index.datasets[number].modified), reverse=True)
    return numbers


def _suggestions(index: SearchIndex, typed: list[str]) -> list[str]:
    lost = [word for phrase in typed for word in words(phrase)][:_WORDS_TO_CORRECT]
    return list(dict.fromkeys(other for word in lost for other in index.vocabulary.similar(word)))


def _ranked(index: SearchIndex, query: Query, found: Numbers, scores: Merit) -> tuple[Numbers, Remark | None]:
    contends = scores >= scores.max(initial=0) * _CONTENDER
    for_year, year_note = np.zeros(len(found)), None
    if query.years and len(found):
        for_year, year_note = _year_bonus(index, query.years, found, contends)
    merit = scores + index.freshness[found] + _district_bonus(index, query.districts, found, contends) + for_year
    return _one_for_each_series(index, found, scores, merit, for_year), year_note


def _hit(index: SearchIndex, relevance: Relevance, number: int, match: Match) -> Hit:
    spots = relevance.spots(number)
    inside = Inside(index.contents.heading(relevance.best_table[number]), spots) if spots else None
    return Hit(index.datasets[number], match, inside)


def search(
    index: SearchIndex, text: str, filters: Filters, sort: Sort = "relevance", offset: int = 0, limit: int = 20
) -> Results:
    passing = index.facets.passing(filters, index.can_answer)
    query = read_query(text, index)
    relevance = Relevance(index, query)
    scores = (relevance.overall * _asked_for(index, text, query)).astype(float)
    unfiltered = scores > scores.max() * _WORTH_LISTING
    is_hit = passing_all(unfiltered, passing)
    found = is_hit.nonzero()[0]
    ranked, year_note = _ranked(index, query, found, scores[found])
    if sort == "relevance":
        ranked = _with_answers_near_the_top(index, relevance, ranked)

    shown = _sorted(index, ranked, sort)[offset : offset + limit]
    leading = [int((scores * is_hit).argmax()), *ranked[:_LEADING].tolist()]
    best_unfiltered, *matches = relevance.matches([int(scores.argmax()), *leading, *shown])
    fits = bool(len(found)) and set(matches[: len(leading)]) != {"Low"}
    fits_unfiltered = fits or (bool(unfiltered.any()) and best_unfiltered != "Low")
    lost = relevance.unknown_words if fits_unfiltered else [concept.typed for concept in query.concepts]
    return Results(
        hits=[_hit(index, relevance, *pair) for pair in zip(shown, matches[len(leading) :], strict=True)],
        total=len(ranked),
        datasets=len(found),
        concepts=query.concepts,
        unknown_words=relevance.unknown_words,
        suggestions=_suggestions(index, lost),
        fits=fits,
        fits_unfiltered=fits_unfiltered,
        year_note=year_note,
        unfiltered=unfiltered,
        passing=passing,
    )
