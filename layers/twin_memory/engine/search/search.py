"""Search: the passages, records and current values that answer a query."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from twin_memory.contract.finding import SearchAnswer, SearchRequest
from twin_memory.engine.answers import fact_of, fact_text, hit_of
from twin_memory.engine.filtering import filter_of
from twin_memory.engine.search.comparing import compare
from twin_memory.model.embedder import Embedder
from twin_memory.model.filters import Filter
from twin_memory.model.records import lines
from twin_memory.model.records.knowledge import Ending, Held, Knowledge
from twin_memory.model.records.record import Record
from twin_memory.model.records.relevance import NEAR_DEPTH
from twin_memory.ranking.index import Index
from twin_memory.ranking.ordering import Ranked
from twin_memory.ranking.rank import rank, rehearse
from twin_memory.views.view import View

RECORDS_SHARE = 4
"""`known` and `facts` together take less than one part in this many of `max_chars`."""
MOST_PASSED_OVER = 50
"""After this many hits that did not fit, what would still fit is too weak to be of use."""
SHORTEST_HIT = 30
MOST_DOUBTS = 3


class _Candidate(NamedTuple):
    """A record that becomes a fact if it fits the answer. Only then is its source looked up."""

    record: Record
    ending: Ending | None

    def chars(self) -> int:
        return len(fact_text(*self))


def search(view: View, embedder: Embedder, request: SearchRequest) -> SearchAnswer:
    assert view.index is not None
    narrowed = partial(filter_of, request.filters, after=request.after, scope=request.scope, about=request.about)
    filters = narrowed(before=request.before)
    # What held before some moment may have been said after it.
    knowledge = view.records.knowledge_under(narrowed())
    inquiry = cache(partial(knowledge.inquire, request.query))
    now, ahead = request.now or view.local_now, partial(rehearse, filters=filters)
    comparison, notes = compare(view.index, request.query, embedder, now, inquiry, ahead)
    ranked = rank(comparison, filters)
    best = list(islice(ranked, NEAR_DEPTH))
    as_of = view.as_of(_just_before(request.before) if request.before else request.now)
    values, records = knowledge.recall(inquiry(), [hit.passage.id for hit in best], as_of)
    said = (record for record in records if not request.before or record.said < request.before)
    candidates = [_Candidate(record, knowledge.ending(record, as_of)) for record in said]
    known, candidates = _within(request.max_chars // RECORDS_SHARE, knowledge, values, candidates)
    hits = fitting(_with_doubts(view.index, values, chain(best, ranked), filters), request.max_chars, request.limit)
    return SearchAnswer(
        query=request.query,
        found=len(hits),
        known=known,
        facts=[fact_of(view, *each) for each in candidates],
        hits=[hit_of(hit.passage, hit.share) for hit in hits],
        notes=notes,
    )


def _just_before(moment: datetime) -> datetime:
    return moment - timedelta.resolution if moment.replace(tzinfo=None) > datetime.min else moment  # noqa: DTZ901


def _within(
    budget: int, knowledge: Knowledge, values: list[Held], facts: list[_Candidate]
) -> tuple[list[str], list[_Candidate]]:
    """The lines of `known`, newest first, and the facts. Together they are shorter than the budget."""
    sure = (held for held in values if not held.doubted_by)
    times = {
        f"{knowledge.subjects.name(held.subject)}, {lines.line_of(held)}": (
            held.interval.since or "",
            held.source.order,
        )
        for held in sure
    }
    # The best fact keeps its room, up to half, since only a fact has an id to correct.
    known = lines.fitting(times, len, budget - (min(facts[0].chars(), budget // 2) if facts else 0))
    facts = lines.fitting(facts, _Candidate.chars, budget - sum(map(len, known)))
    return sorted(known, key=times.__getitem__, reverse=True), facts


def _with_doubts(index: Index, values: list[Held], hits: Iterator[Ranked], filters: Filter) -> Iterator[Ranked]:
    """For a value that is in doubt, the later words and the earlier follow the best hit."""
    first = next(hits, None)
    doubts = [each for held in values[:MOST_DOUBTS] if held.doubted_by for each in (*held.doubted_by, held.source)]
    leading = dict.fromkeys(map(index.row_of, filter(filters.keeps, [first.passage, *doubts] if first else doubts)))
    yield from (Ranked(index, row, first.score if first else 0) for row in leading)
    yield from (hit for hit in hits if hit.row not in leading)


def fitting(hits: Iterable[Ranked], max_chars: int, limit: int | None = None) -> list[Ranked]:
    """The first hit, and in order each other that fits the room that is left."""
    kept: list[Ranked] = []
    passed_over = 0
    for hit in hits:
        if (size := hit.chars) <= max_chars or not kept:
            kept.append(hit)
            max_chars -= size
        else:
            passed_over += 1
        if len(kept) == limit or passed_over == MOST_PASSED_OVER or max_chars < SHORTEST_HIT:
            break
    return kept
