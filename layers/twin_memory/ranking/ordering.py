"""Scored rows as hits, best first. They are sorted no further than a caller reads."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from twin_memory.model.passage import Passage
from twin_memory.ranking.columns import Scores
from twin_memory.ranking.index import Index
from twin_memory.ranking.postings import Mask, Rows

FURTHER_PIECE = 2
"""What a piece of a machine's turn loses once a better piece of that turn has been given."""
MIDDLING, SPREAD = 8, 4
"""The score that is given as a half, and how far from it a score is given as about a quarter more or less."""

_FIRST_PAGE = 300
_ONE_IN = 13
"""One row in so many is sampled."""


@dataclass(slots=True)
class Ranked:
    index: Index
    row: int
    score: float
    """Never higher than that of the one before."""

    @property
    def passage(self) -> Passage:
        return self.index.passages[self.row]

    @property
    def chars(self) -> int:
        """Of its text, which is not decoded for that."""
        return int(self.index["chars_with_heading"][self.row])

    @property
    def share(self) -> float:
        """The score, from 0 to 1."""
        return round(10_000 / (1 + math.exp((MIDDLING - self.score) / SPREAD))) / 10_000


def in_order(index: Index, scores: Scores, among: Mask) -> Iterator[Ranked]:
    """Copies come last, since the same words from the same speaker or under the same title tell nothing new."""
    copies, lowest = among.copy(), np.inf
    for hit in _items_spread(index, distinct(index, scores, among)):
        copies[hit.row], lowest = False, hit.score
        yield hit
    for page in _pages(scores, copies):
        yield from (Ranked(index, row, min(own, lowest)) for row, own in _best_first(index, page, scores))


def distinct(index: Index, scores: Scores, among: Mask) -> Iterator[Ranked]:
    """The best row of each wording."""
    wordings, seen = index["wording"].data, set()
    for page in _pages(scores, among):
        for row, own in _best_first(index, _unbeaten(index, page, scores), scores):
            if (wording := wordings[row]) not in seen:
                seen.add(wording)
                yield Ranked(index, row, own)


def _pages(scores: Scores, among: Mask) -> Iterator[Rows]:
    """The rows with the best scores, then more with the next best, since callers rarely want them all sorted."""
    sample = np.sort(scores[::_ONE_IN].compress(among[::_ONE_IN]))  # It only decides where a page ends.
    place, ceiling = _FIRST_PAGE // _ONE_IN, np.inf
    while ceiling > -np.inf:
        floor = sample[-place] if place < len(sample) else -np.inf
        [rows] = ((scores >= floor) & among).nonzero()
        if len(page := rows[scores.take(rows) < ceiling]):
            yield page
        place, ceiling = place * 4, floor


def _unbeaten(index: Index, rows: Rows, scores: Scores) -> Rows:
    """Without those that have a better or a newer copy among them, so that copies are not gone through one by one."""
    wordings = index["wording"].take(rows)
    order = wordings.argsort()
    rows, wordings = rows[order], wordings[order]
    for column in scores, index["moment"]:
        [starts] = np.concatenate(([True], wordings[1:] != wordings[:-1], [True])).nonzero()
        own = column.take(rows)
        [kept] = (own == np.maximum.reduceat(own, starts[:-1]).repeat(starts[1:] - starts[:-1])).nonzero()
        rows, wordings = rows[kept], wordings[kept]
    return rows


def _best_first(index: Index, rows: Rows, scores: Scores) -> Iterator[tuple[int, float]]:
    """Of equal scores, the newer passage leads. Only the passages themselves can order those of one moment."""
    keys = zip(scores.take(rows).tolist(), index["moment"].take(rows).tolist(), rows.tolist(), strict=True)
    for (own, _), tied in groupby(sorted(keys, reverse=True), itemgetter(0, 1)):
        equals = [row for _, _, row in tied]
        if len(equals) > 1:
            equals.sort(key=lambda row: index.passages[row].order, reverse=True)
        for row in equals:
            yield row, own


def _items_spread(index: Index, hits: Iterable[Ranked]) -> Iterator[Ranked]:
    """So that one long reply does not fill the answer."""
    items: set[str] = set()
    waiting: deque[Ranked] = deque()
    by_machine = index["machine"].data
    for hit in hits:
        while waiting and waiting[0].score > hit.score:
            yield waiting.popleft()
        if not by_machine[hit.row]:
            yield hit
        elif (item := hit.passage.item_digest) in items:
            waiting.append(Ranked(index, hit.row, hit.score - FURTHER_PIECE))
        else:
            items.add(item)
            yield hit
    yield from waiting
