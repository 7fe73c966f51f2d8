"""The turns that a prompt needs: those that match, what they answer or are answered by, and what came of them."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from twin_memory.model.filters import Filter
from twin_memory.model.passage import Passage
from twin_memory.ranking.columns import NOBODY, Scores
from twin_memory.ranking.comparison import Comparison
from twin_memory.ranking.index import Index
from twin_memory.ranking.ordering import in_order
from twin_memory.ranking.postings import Mask
from twin_memory.ranking.sequels import SURE, sequels
from twin_memory.text.english import topic_terms

MOST = 150
LEAST = 4
"""Under this score a turn would be padding, unless the best is weak too, as in a search by words alone."""
RECORD_BONUS = 3
"""For a turn that a matching record was read from. Its own words may be quite unlike the query's."""
CHANGE_BONUS = 1.5
"""For a person's turn that tells of a change, since to miss one is to give what it changed as true."""
UNJUDGED, MOST_UNJUDGED = 7, 8
"""The score of the end user's turns in a language that the embedder does not know, while they are as few as this.

They cannot be judged, so they are brought for a question about something that no other turn names.
"""

FOLLOWED = 6
"""How many of the best turns bring their answer or their question, and are looked for in later ones."""
ANSWER_COST = 1.5
LIKELY = 0.8
"""The link from which a later turn is brought."""
LINK_WEIGHT = 5
"""What a later turn loses against the one it follows, for each point by which its link is less than sure."""
MACHINE_COST = 3
"""What a later turn by a machine loses, unless it tells of a change."""
_JUST = 0.01


class Asked(NamedTuple):
    comparison: Comparison
    handicap: float
    """What its matches lose, for being about an earlier part of the conversation."""


class Gathered(NamedTuple):
    passages: list[Passage]
    """The most needed first."""
    fit: Scores
    """By row, how well any passage fits, whether or not it matches."""


def gather(asked: Sequence[Asked], filters: Filter, recorded: Iterable[Sequence[Passage]]) -> Gathered:
    """`recorded` gives the turns that each matching record cites, the best record first."""
    comparison = asked[0].comparison
    index, fit = comparison.index, reduce(np.maximum, (each.comparison.scores - each.handicap for each in asked))
    candidates = index.candidates(filters)
    matching = reduce(np.logical_or, (each.comparison.matching for each in asked)) & candidates
    best = float((fit * matching).max(initial=LEAST))
    for row, position in _places(comparison, recorded).items():
        matching[row], fit[row] = True, max(fit[row], best - RECORD_BONUS * (position + 2)) + RECORD_BONUS
    unjudged = _unjudged(comparison) & candidates
    fit[unjudged] = fit[unjudged].clip(min=UNJUDGED)

    hits = islice(in_order(index, fit, (_with_exchanges(comparison, matching) & candidates) | unjudged), MOST)
    needed = {hit.passage: hit.score + CHANGE_BONUS * _is_own_change(index, hit.row) for hit in hits}
    needed = {passage: own for passage, own in needed.items() if not _is_filler(index, passage)}
    for passage, own in heapq.nlargest(FOLLOWED, needed.items(), key=itemgetter(1)):
        for other, cost in chain(_exchange(index, passage), _later(passage, comparison, candidates)):
            if candidates[index.row_of(other)] and not _is_filler(index, other):
                needed[other] = max(needed.get(other, own - cost), own - cost)
    worth = (passage for passage, own in needed.items() if own >= min(LEAST, best / 2))
    return Gathered(sorted(worth, key=needed.__getitem__, reverse=True), fit)


def _places(comparison: Comparison, recorded: Iterable[Sequence[Passage]]) -> dict[int, int]:
    """By row, the place of the best record that cites it. Records hold nothing of what a machine said."""
    places: dict[int, int] = {}
    for cited in () if comparison.query.asks_machine else recorded:
        place = len(set(places.values()))
        for row in map(comparison.index.row_of, cited):
            if not comparison.query.periods or comparison.timely[row] == 1:
                places.setdefault(row, place)
    return places


def _exchange(index: Index, passage: Passage) -> Iterator[tuple[Passage, float]]:
    """The answers to a question, or the question to a terse answer, each with what it loses against the passage."""
    row = index.row_of(passage)
    if index["asks"][previous := int(index["previous"][row])] and len(topic_terms(passage.words)) <= 2:
        yield index.passages[previous], _JUST
    answer = row
    for _ in range(2 * index["asks"][row]):
        if (answer := int(index["next"][answer])) == NOBODY or index["voice"][answer] == index["voice"][row]:
            return
        yield index.passages[answer], ANSWER_COST


def _later(passage: Passage, comparison: Comparison, candidates: Mask) -> Iterator[tuple[Passage, float]]:
    """What surely changes a turn goes just before it, so that the turn is not given alone."""
    for later in sequels(comparison.index.row_of(passage), comparison, candidates, LIKELY):
        cost = max(LINK_WEIGHT * (SURE - later.link), -_JUST if later.changes else _JUST)
        yield later.passage, cost + MACHINE_COST * (later.passage.voice == "machine" and not later.changes)


def _unjudged(comparison: Comparison) -> Mask:
    query, foreign = comparison.query, comparison.index["foreign"]
    named = {match.term for match in comparison.term_matches}
    is_open = query.is_question and not named >= topic_terms(query.to_embed)
    unjudged: Mask = foreign & bool(
        comparison.traits.latin_only and is_open and np.count_nonzero(foreign) <= MOST_UNJUDGED
    )
    return unjudged


def _with_exchanges(comparison: Comparison, matching: Mask) -> Mask:
    """A reply is often all that holds the answer, and means nothing without the turn before it."""
    survey = comparison.survey
    replies = survey.before.of(matching) & survey.takes_turn
    goes_on = survey.before.of(replies & comparison.index["machine"])
    near: Mask = matching | replies | goes_on | survey.after.of(matching & survey.takes_turn)
    return near


def _is_own_change(index: Index, row: int) -> bool:
    return bool(index["tells_of_change"][row] and not index["machine"][row])


def _is_filler(index: Index, passage: Passage) -> bool:
    """Thanks, or a machine's saying back what it was told. An answer to a question is neither, however short."""
    own, before = topic_terms(passage.words), index.passages.get(int(index["previous"][index.row_of(passage)]))
    if before and index["asks"][index.row_of(before)]:
        return False
    if passage.voice == "machine" and before and before.voice != "machine" and "?" not in passage.words:
        added = own - topic_terms(before.words)
        return len(added) <= 1 and not any(map(str.isdigit, "".join(added)))
    return not own
