"""How well each dataset says what a query asks for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.search.index import Scores, SearchIndex
from app.search.query import Concept

Match = Literal["Top", "Good", "Partial", "Low"]

# A word's score in a dataset: from here on it is there at all, stands in its tags, or stands in its title.
FAINT, NOTICEABLE, PROMINENT = 0.12, 0.28, 0.56
# Having a word at all counts for this much, on top of where it stands: more of the words beats fewer.
_FOR_HAVING = 0.55
_WEAK_WORD = 0.25


@dataclass(frozen=True)
class Relevance:
    overall: Scores
    """For each dataset, from 0 to about 1."""
    by_topic: list[Scores]
    """Each dataset's score for each word that names a topic."""
    unknown_words: list[str]

    def matches(self, datasets: Sequence[int]) -> list[Match]:
        scores_by_dataset = zip(*(scores[datasets].tolist() for scores in self.by_topic), strict=True)
        return [_match(scores) for scores in scores_by_dataset]


def _match(scores: Sequence[float]) -> Match:
    weakest, strongest = min(scores), max(scores)
    if weakest >= PROMINENT:
        return "Top"
    if weakest >= NOTICEABLE or (weakest >= FAINT and strongest >= PROMINENT):
        return "Good"
    has_half = 2 * sum(score >= FAINT for score in scores) >= len(scores)
    return "Partial" if weakest >= FAINT or (strongest >= PROMINENT and has_half) else "Low"


def _rarity(datasets_with_word: int, datasets: int) -> float:
    return math.sqrt(math.log(2 + datasets / (datasets_with_word + 10)))


def relevance_of(index: SearchIndex, concepts: Sequence[Concept]) -> Relevance:
    size = len(index.datasets)
    if not concepts:
        return Relevance(np.ones(size, dtype=np.float32), [np.ones(size, dtype=np.float32)], [])
    overall = np.zeros(size, dtype=np.float32)
    by_topic, unknown_words, weights = [], [], 0.0
    has_topic = not all(concept.is_weak for concept in concepts)
    for concept in concepts:
        scores = index.scores(concept)
        is_weak = concept.is_weak and has_topic
        if not is_weak:
            by_topic.append(scores)
        if count := int(np.count_nonzero(scores > 0)):
            weight = _rarity(count, size) * (_WEAK_WORD if is_weak else 1)
            for_having = np.minimum(scores * (_FOR_HAVING / FAINT), _FOR_HAVING)
            overall += weight * (scores + for_having)
            weights += weight
        else:
            unknown_words.append(concept.typed)
    if len(by_topic) < len(concepts):
        # Weak words alone make no hit.
        overall *= np.any(by_topic, axis=0)
    overall /= (weights or 1) * (1 + _FOR_HAVING)
    return Relevance(overall, by_topic, unknown_words)
