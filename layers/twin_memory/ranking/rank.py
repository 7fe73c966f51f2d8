"""The passages that match a query, best first."""

from collections.abc import Iterator
from itertools import chain, islice

from twin_memory.model.filters import Filter
from twin_memory.ranking.comparison import Comparison
from twin_memory.ranking.ordering import Ranked, distinct, in_order
from twin_memory.ranking.sequels import shared_with, updates

HITS_FOLLOWED = 3
"""How many of the best hits are looked for in later turns."""
REHEARSED = 40
"""About as many as an answer holds."""


def rank(comparison: Comparison, filters: Filter) -> Iterator[Ranked]:
    """It reads the index as it goes, so take what you need before the index changes."""
    index, candidates = comparison.index, comparison.candidates(filters)
    hits = in_order(index, comparison.scores, candidates & comparison.matching)
    first: dict[int, Ranked] = {}
    for hit in islice(hits, HITS_FOLLOWED):
        first.setdefault(hit.row, hit)
        for later in updates(hit.row, comparison, candidates):
            first.setdefault(later, Ranked(index, later, hit.score))
    return chain(first.values(), (hit for hit in hits if hit.row not in first))


def rehearse(comparison: Comparison, filters: Filter) -> Iterator[object]:
    """Most hits are among the best by wording, so these are decoded, a step each, before the meaning is known."""
    near_a_term = comparison.candidates(filters) & (comparison.words.wide > 0)
    likely = distinct(comparison.index, comparison.scores, near_a_term)
    for place, hit in enumerate(islice(likely, REHEARSED)):
        yield shared_with(hit.row, comparison) if place < 2 * HITS_FOLLOWED else hit.passage
