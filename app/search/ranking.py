"""From a query to a page of hits: relevance first, then the asked place and year, then what is new and readable."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.catalog.models import Dataset
from app.core.remarks import Remark, note
from app.search.filters import Filters, Mask
from app.search.index import SearchIndex
from app.search.query import Concept, Query
from app.search.relevance import PROMINENT, Match, relevance_of
from app.search.words import words

Sort = Literal["relevance", "newest", "modified", "title"]
Numbers = NDArray[np.intp]
"""Datasets, by their place in the index."""
Merit = NDArray[np.float64]

# Shares of the best hit's relevance: below the first a dataset is no hit, above the second it is a contender.
_WORTH_LISTING, _CONTENDER = 0.4, 0.72
# What is added to a hit's relevance. Only a contender is lifted by much, so that no year or place beats the topic.
_ASKED_YEAR, _ASKED_YEAR_OFF_TOPIC, _NEAREST_YEAR = 0.4, 0.01, 0.06
_ASKED_DISTRICT, _OTHER_DISTRICT, _NOT_CITYWIDE = 0.25, -0.15, -0.025
_FADING_PER_YEAR = 0.1
_WORDS_TO_CORRECT = 4


class Hit(NamedTuple):
    dataset: Dataset
    match: Match
    series: list[Dataset]
    """All its twins and other years, itself included."""


class Results(NamedTuple):
    hits: list[Hit]
    total: int
    datasets: int
    concepts: list[Concept]
    unknown_words: list[str]
    suggestions: list[str]
    fits: bool
    year_note: Remark | None
    among: Mask
    """The datasets that were found, for counting facets."""


def _allowed(index: SearchIndex, text: str, query: Query, filters: Filters) -> Mask:
    allowed = index.facets.allowed(filters)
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


def _one_for_each_series(index: SearchIndex, found: Numbers, merit: Merit, preference: Merit) -> Numbers:
    """Best first. A series ranks by its best member, and is shown by the preferred one, or else by its newest."""
    if not len(found):
        return found
    series = index.series[found]
    starts = np.concatenate(([True], series[1:] != series[:-1])).nonzero()[0]
    shown = found[np.lexsort((-preference, series))[starts]] if preference.any() else found[starts]
    return shown[(-np.maximum.reduceat(merit, starts)).argsort(kind="stable")]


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
    return list(dict.fromkeys(other for word in lost for other in index.vocabulary.corrections(word, slack=1)))


def search(
    index: SearchIndex, text: str, filters: Filters, sort: Sort = "relevance", offset: int = 0, limit: int = 20
) -> Results:
    query = index.reader.read(text)
    relevance = relevance_of(index, query.concepts)
    scores = relevance.overall * _allowed(index, text, query, filters)
    best = int(scores.argmax())
    is_hit = scores > scores[best] * _WORTH_LISTING
    found = is_hit.nonzero()[0]
    contends = scores[found] >= scores[best] * _CONTENDER

    for_year, year_note = np.zeros(len(found)), None
    if query.years and len(found):
        for_year, year_note = _year_bonus(index, query.years, found, contends)
    merit = scores[found] + index.standing[found] + _district_bonus(index, query.districts, found, contends) + for_year
    ranked = _sorted(index, _one_for_each_series(index, found, merit, for_year), sort)

    shown = ranked[offset : offset + limit]
    best_match, *matches = relevance.matches([best, *shown])
    hits = [
        Hit(index.datasets[number], match, index.members[series])
        for number, match, series in zip(shown, matches, index.series[shown].tolist(), strict=True)
    ]
    fits = bool(ranked) and best_match != "Low"
    lost = relevance.unknown_words if fits else [concept.typed for concept in query.concepts]
    return Results(
        hits=hits,
        total=len(ranked),
        datasets=len(found),
        concepts=query.concepts,
        unknown_words=relevance.unknown_words,
        suggestions=_suggestions(index, lost),
        fits=fits,
        year_note=year_note,
        among=is_hit,
    )
