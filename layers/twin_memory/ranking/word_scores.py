"""BM25 of a query's terms: in a passage alone, and with the passages around it in its thread."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from twin_memory.ranking.columns import NOBODY, Scores
from twin_memory.ranking.index import Index
from twin_memory.ranking.postings import Rows

BM25_SATURATION = 1.2
BM25_LENGTH_SHARE = 0.5

# The share of a match that counts for the next passage, the one before, the second next, and so on by turns.
CLOSE = np.array([[0.7], [0.5], [0.5], [0.3]], np.float32)
WIDE = np.ones((7, 1), np.float32)


class TermMatch(NamedTuple):
    term: str
    rows: Rows
    scores: Scores
    """For each of `rows`."""


class WordScores(NamedTuple):
    """Each term counts once, at its best within reach. A score is a share of the best row's."""

    alone: Scores
    close: Scores
    wide: Scores


def term_matches(index: Index, terms: Mapping[str, Iterable[str]]) -> Iterator[TermMatch]:
    """One for each term that some passage holds, in any of its forms."""
    lengths = index["length"]
    usual_length = max(index.survey.term_count, 1) / max(len(index), 1)
    for term, forms in terms.items():
        if held := list(filter(index.terms.__contains__, [term, *forms])):
            rows, counts = index.terms.count(held)
            rarity = math.log((len(index) + 1) / (len(rows) + 0.5))
            damping = lengths.take(rows).astype(np.float32) * (BM25_SATURATION * BM25_LENGTH_SHARE / usual_length)
            damping += BM25_SATURATION * (1 - BM25_LENGTH_SHARE)
            times = counts.astype(np.float32)
            yield TermMatch(term, rows, rarity * (BM25_SATURATION + 1) * times / (times + damping))


def word_scores(index: Index, matches: Iterable[TermMatch]) -> WordScores:
    totals = WordScores(*np.zeros((3, index.height), np.float32))
    links, best = (index["next"], index["previous"]), np.empty(index.height, np.float32)
    for _, rows, scores in matches:
        np.add.at(totals.alone, rows, scores)
        around = np.empty((len(WIDE), len(rows)), np.intp)
        for place in range(len(WIDE)):
            links[place % 2].take(around[place - 2] if place > 1 else rows, out=around[place], mode="clip")
        best.fill(0)
        best[rows] = scores
        for total, shares in (totals.close, CLOSE), (totals.wide, WIDE):  # The second only raises the first's best.
            np.maximum.at(_bits(best), around[: len(shares)].ravel(), _bits(shares * scores).ravel())
            total += best
    for total in totals:
        total[NOBODY] = 0
        total /= total.max() or 1
    return totals


def _bits(scores: Scores) -> NDArray[np.int32]:
    """Scores of zero or more are in the order of their bits, which are quicker to compare."""
    return scores.view(np.int32)
