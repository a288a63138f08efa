"""From a query to a page of hits, and whether any of them fits."""

from typing import Literal, NamedTuple

import numpy as np

from app.catalog.models import Dataset
from app.core.remarks import Remark
from app.search.concepts import Concept
from app.search.facet import Mask
from app.search.filters import Filters, passing_all
from app.search.index import SearchIndex
from app.search.inside import Inside
from app.search.ordering import LEADING, by_merit, with_answers_near_the_top
from app.search.query import Query, read_query
from app.search.relevance import LOW, MATCHES, PROMINENT, Match, Relevance
from app.search.words import words

Sort = Literal["relevance", "newest", "modified", "title"]

# The share of the best hit's relevance below which a dataset is no hit.
_WORTH_LISTING = 0.4
_WORDS_TO_CORRECT = 4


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


def _sorted(index: SearchIndex, ranked: list[int], sort: Sort) -> list[int]:
    numbers = ranked.copy()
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


def _hit(index: SearchIndex, relevance: Relevance, number: int) -> Hit:
    spots = relevance.spots(number) if number in relevance.best_table else []
    inside = Inside(index.contents.heading(relevance.best_table[number]), spots) if spots else None
    return Hit(index.datasets[number], MATCHES[relevance.rank(number)], inside)


def search(
    index: SearchIndex, text: str, filters: Filters, sort: Sort = "relevance", offset: int = 0, limit: int = 20
) -> Results:
    passing = index.facets.passing(filters, index.can_answer)
    query = read_query(text, index)
    relevance = Relevance(index, query)
    scores = (relevance.overall * _asked_for(index, text, query)).astype(float)
    unfiltered = scores > scores.max() * _WORTH_LISTING
    found = passing_all(unfiltered, passing).nonzero()[0]
    ranked, year_note = by_merit(index, query, found, scores[found])
    if sort == "relevance":
        ranked = with_answers_near_the_top(index, relevance, ranked)

    shown = _sorted(index, ranked, sort)[offset : offset + limit]
    leading = [*ranked[:LEADING], int(found[scores[found].argmax()])] if ranked else []
    fits = any(relevance.rank(number) > LOW for number in leading)
    fits_unfiltered = fits or (bool(unfiltered.any()) and relevance.rank(int(scores.argmax())) > LOW)
    lost = relevance.unknown_words if fits_unfiltered else [concept.typed for concept in query.concepts]
    return Results(
        hits=[_hit(index, relevance, number) for number in shown],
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
