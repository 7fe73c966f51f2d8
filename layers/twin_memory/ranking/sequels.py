"""Later turns about the same thing as a passage. They may change or cancel it, and share no word with the query."""

import math
from typing import NamedTuple

from twin_memory.model.passage import Passage
from twin_memory.ranking.columns import NOBODY
from twin_memory.ranking.comparison import Comparison
from twin_memory.ranking.index import Index
from twin_memory.ranking.postings import Mask
from twin_memory.text.english import topic_terms
from twin_memory.text.words import is_code

MOST = 4
LONGEST = 400
"""Characters. In a longer passage, a shared term and a word of change are seldom about one thing."""
RARE_HOLDERS = 16
"""A term that only the two passages hold links them by 1, and one that this many hold by nothing."""
CODE_WEIGHT = 2
"""An order's number names a thing surely, and a word only perhaps."""
MEANING_WEIGHT = 2
CHANGE_WEIGHT = 0.5
NEXT_TURNS, NEXT_TURN_WEIGHT = 3, 0.5
"""What is said right after a passage is often about it, with "that" in place of its words."""
SURE = 1.7
"""The link from which a turn that tells of a change is taken to be about the passage."""


class Sequel(NamedTuple):
    passage: Passage
    link: float
    changes: bool
    """Its words tell of a change."""


def updates(row: int, comparison: Comparison, candidates: Mask) -> list[int]:
    """The sure sequels that tell of a change. Most passages have none, which those few rows are enough to show."""
    index, shared = comparison.index, shared_with(row, comparison)
    changes = index["tells_of_change"].data
    if not _linked(row, comparison, candidates, {other: shared[other] for other in shared if changes[other]}, SURE):
        return []
    return [index.row_of(each.passage) for each in _linked(row, comparison, candidates, shared, SURE) if each.changes]


def sequels(row: int, comparison: Comparison, candidates: Mask, least: float) -> list[Sequel]:
    """Those with a link of `least` or more, the most strongly linked first."""
    return _linked(row, comparison, candidates, shared_with(row, comparison), least)


def _linked(row: int, comparison: Comparison, candidates: Mask, shared: dict[int, float], least: float) -> list[Sequel]:
    index, unrelated, moments = comparison.index, comparison.traits.unrelated, comparison.index["moment"].data
    if not (rows := [other for other in shared if candidates[other] and moments[other] >= moments[row]]):
        return []
    found = []
    for other, cosine in zip(rows, index.cosines(row, rows), strict=True):
        changes = bool(index["tells_of_change"][other])
        link = shared[other] + MEANING_WEIGHT * max(cosine - unrelated, 0) / (1 - unrelated) + CHANGE_WEIGHT * changes
        if link >= least and _follows(later := index.passages[other], index.passages[row]):
            found.append(Sequel(later, link, changes))
    return sorted(found, key=lambda each: (each.link, each.passage.order), reverse=True)[:MOST]


def shared_with(row: int, comparison: Comparison) -> dict[int, float]:
    """By row, how much its terms and its position speak for its being about the same thing."""
    if row not in comparison.shared:
        comparison.shared[row] = _shared(comparison.index, row)
    return comparison.shared[row]


def _shared(index: Index, row: int) -> dict[int, float]:
    if len(words := index.passages[row].words) > LONGEST:
        return {}
    shared: dict[int, float] = {}
    for term in sorted(topic_terms(words)):
        if len(held := index.terms.held(term)) <= 2 * RARE_HOLDERS and len(rows := set(held)) > 1:
            link = max(0, 1 - math.log(len(rows) / 2, RARE_HOLDERS / 2)) * (CODE_WEIGHT if is_code(term) else 1)
            for other in rows - {row}:
                shared[other] = shared.get(other, 0) + link
    following = index["next"].data
    for _ in range(NEXT_TURNS):
        if (row := following[row]) != NOBODY:
            shared[row] = shared.get(row, 0) + NEXT_TURN_WEIGHT
    return shared


def _follows(later: Passage, passage: Passage) -> bool:
    is_later = later.order > passage.order and later.item_digest != passage.item_digest
    return is_later and len(later.words) <= LONGEST and later.words != passage.words
