"""From a query to a page of hits."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.catalog.models import Dataset
from app.search.filters import Filters, Mask
from app.search.index import Scores, SearchIndex
from app.search.query import Concept, Query
from app.search.words import words

Sort = Literal["relevance", "newest", "modified", "title"]
Match = Literal["Top", "Good", "Partial", "Low"]

# Having a word at all counts for this much, on top of where it stands: more of the words beats fewer.
_FOR_HAVING = 0.55
_WEAK_WORD = 0.25
_FAINT = 0.12
_PROMINENT = 0.56
_NOTICEABLE = 0.28
# Shares of the best hit's relevance: below the first a dataset is no hit, above the second it is a contender.
_WORTH_LISTING, _CONTENDER = 0.4, 0.72
_ASKED_YEAR, _ASKED_DISTRICT, _OTHER_DISTRICT, _NOT_CITYWIDE = 0.4, 0.25, -0.15, -0.025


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
    year_note: str
    among: Mask
    """The datasets that were found, for counting facets."""


def _relevance(index: SearchIndex, query: Query) -> tuple[Scores, list[Scores], list[str]]:
    """Each dataset's relevance from 0 to about 1, its score for each topical word, and the words that nothing has."""
    size = len(index.datasets)
    if not query.concepts:
        return np.ones(size, dtype=np.float32), [np.ones(size, dtype=np.float32)], []
    relevance, topical, unknown, weights = np.zeros(size, dtype=np.float32), [], [], 0.0
    only_weak = all(concept.is_weak for concept in query.concepts)
    for concept in query.concepts:
        scores, is_weak = index.scores(concept), concept.is_weak and not only_weak
        if not is_weak:
            topical.append(scores)
        if not (count := np.count_nonzero(scores > 0)):
            unknown.append(concept.typed)
            continue
        weight = math.sqrt(math.log(2 + size / (int(count) + 10))) * (_WEAK_WORD if is_weak else 1)
        relevance += weight * (scores + np.minimum(scores * (_FOR_HAVING / _FAINT), _FOR_HAVING))
        weights += weight
    if len(topical) < len(query.concepts):
        relevance *= np.any(topical, axis=0)
    relevance /= (weights or 1) * (1 + _FOR_HAVING)
    return relevance, topical, unknown


def _match(scores: Sequence[float]) -> Match:
    weakest, strongest = min(scores), max(scores)
    if weakest >= _PROMINENT:
        return "Top"
    if weakest >= _NOTICEABLE or (weakest >= _FAINT and strongest >= _PROMINENT):
        return "Good"
    present = sum(score >= _FAINT for score in scores)
    return "Partial" if weakest >= _FAINT or (strongest >= _PROMINENT and 2 * present >= len(scores)) else "Low"


def _year_bonus(
    index: SearchIndex, years: list[int], found: NDArray[np.intp], contends: Mask
) -> tuple[NDArray[np.float64], str]:
    """The asked year first. If no contender has it, the nearest year there is, and a note that says so."""
    asked = index.facets.of_years(years)[found]
    dated = contends & index.is_dated[found]
    if (asked & contends).any() or not dated.any():
        note = (
            ""
            if (asked & contends).any()
            else f"The best hits name no year; look into them to see whether they cover {years[0]}."
        )
        return np.where(contends, _ASKED_YEAR, 0.01) * asked, note
    distance = np.abs(index.year[found] - max(years))
    which = "newest" if max(years) > index.year[found][dated].max() else "nearest"
    return dated * 0.06 / (
        1 + 0.1 * distance
    ), f"Nothing on this topic is dated {max(years)}, so the {which} years come first."


def _order(index: SearchIndex, sort: Sort, leaders: NDArray[np.intp], merit: NDArray[np.float64]) -> NDArray[np.intp]:
    by_merit = (-merit).argsort(kind="stable")
    if sort == "relevance":
        return leaders[by_merit]

    def key(number: int) -> tuple[int, str]:
        dataset = index.datasets[number]
        return (int(index.year[number]) if sort == "newest" else 0), " ".join(
            words(dataset.title)
        ) if sort == "title" else dataset.modified

    return np.array(sorted(leaders[by_merit].tolist(), key=key, reverse=sort != "title"), dtype=np.intp)


def search(
    index: SearchIndex, text: str, filters: Filters, sort: Sort = "relevance", offset: int = 0, limit: int = 20
) -> Results:
    query = index.reader.read(text)
    relevance, topical, unknown = _relevance(index, query)
    allowed = index.facets.allowed(filters)
    if not query.concepts and query.years:
        allowed &= index.facets.of_years(query.years)
    elif not query.concepts and text.strip(" *"):
        allowed[:] = False
    for root in query.excluded:
        allowed &= index.stem_scores(root) < _PROMINENT
    relevance *= allowed
    best = int(relevance.argmax())
    is_hit = relevance > relevance[best] * _WORTH_LISTING
    (found,) = is_hit.nonzero()
    merit = relevance[found] + index.standing[found]
    contends = relevance[found] >= relevance[best] * _CONTENDER
    bits = index.district_bits[found]
    if query.districts:
        own = bits & sum(1 << int(key) for key in query.districts) != 0
        merit += np.where(own, _ASKED_DISTRICT * contends, _OTHER_DISTRICT * (bits != 0))
    else:
        merit += _NOT_CITYWIDE * (bits != 0)

    # A series ranks by its best member, and is shown by its newest, or by the one of the asked year.
    series = index.series[found]
    is_first = np.ones(len(found), dtype=bool)
    is_first[1:] = series[1:] != series[:-1]
    (starts,) = is_first.nonzero()
    leaders, year_note = found[starts], ""
    if query.years and len(found):
        bonus, year_note = _year_bonus(index, query.years, found, contends)
        merit += bonus
        leaders = found[np.lexsort((-bonus, series))[starts]]
    ranked = _order(index, sort, leaders, np.maximum.reduceat(merit, starts) if len(found) else merit)
    shown = ranked[offset : offset + limit]
    matches = map(_match, zip(*(scores[shown].tolist() for scores in topical), strict=True))
    hits = [
        Hit(index.datasets[number], match, index.members[group])
        for number, match, group in zip(shown.tolist(), matches, index.series[shown].tolist(), strict=True)
    ]
    fits = bool(len(found)) and _match([float(scores[best]) for scores in topical]) != "Low"
    lost = [word for concept in query.concepts if not fits or concept.typed in unknown for word in words(concept.typed)]
    suggestions = [other for word in lost[:4] for other in index.vocabulary.corrections(word, slack=1)]
    return Results(hits, len(ranked), len(found), query.concepts, unknown, suggestions, fits, year_note, is_hit)
