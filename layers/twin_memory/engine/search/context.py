"""Context: what an assistant should know before it answers, as a block for its prompt."""

from twin_memory.contract.context import ContextAnswer, ContextRequest
from twin_memory.engine.access.accounts import Account
from twin_memory.engine.filtering import filter_of, view_for
from twin_memory.engine.search.block_writer import BlockWriter
from twin_memory.engine.search.comparing import compare
from twin_memory.model.block import ALWAYS, NOW
from twin_memory.model.conversation import BACKGROUND, doubts_in, searches_for
from twin_memory.model.embedder import Embedder
from twin_memory.model.filters import Filter
from twin_memory.model.item import OWN_ROLES
from twin_memory.model.passage import Passage
from twin_memory.model.records.attributes import STANDING
from twin_memory.model.records.knowledge import Held
from twin_memory.model.records.lines import is_secret
from twin_memory.model.records.record import ME
from twin_memory.ranking.gathering import Asked, gather
from twin_memory.views.view import View

PROFILE_SHARE = 0.6
"""Of the block, until the request's own turns have had their room. Allergies may take all of it."""
KNOWN_SHARE = 0.3
RECORDS_FOLLOWED = 5
"""How many of the best records bring the turns that they were read from."""


def context(account: Account, request: ContextRequest) -> ContextAnswer:
    if (memory := account.find()) is None:
        return ContextAnswer()
    with view_for(account.backend, memory, request.filters) as view:
        return _context(view, account.backend.embedder, request)


def _context(view: View, embedder: Embedder, request: ContextRequest) -> ContextAnswer:
    assert view.index is not None
    turns = [each.text for each in request.messages or ()] or [request.query or ""]
    filters, as_of = filter_of(request.filters, about=request.about), view.as_of(request.now)
    knowledge, searches = view.records.knowledge_under(filters), searches_for(turns)
    compared = [compare(view.index, each.text, embedder, request.now or view.local_now) for each in searches]
    inquiries = (knowledge.inquire(each.text) for each in searches if each.handicap < BACKGROUND)
    recalled = [knowledge.recall(inquiry, [], as_of) for inquiry in inquiries]
    recorded = (view.cited_by(record) for _, records in recalled for record in records[:RECORDS_FOLLOWED])
    asked = [Asked(comparison, each.handicap) for (comparison, _), each in zip(compared, searches, strict=True)]
    gathered = gather(asked, filters, recorded)

    own = (each.text for each in request.messages or () if each.role.strip().lower() in OWN_ROLES)
    in_doubt = doubts_in(own if request.messages else turns)
    values = [in_doubt(held) for values, _ in recalled for held in values]
    standing = [in_doubt(held) for held in knowledge.holding(ME, as_of, STANDING) if not is_secret(held)]
    fit = {held.interval: gathered.fit[view.index.row_of(held.source)] for held in standing}
    standing.sort(key=lambda held: (held.attribute != "allergy", -fit[held.interval]))

    live = set(map(str.strip, turns))
    writer = BlockWriter(view, knowledge, as_of, request.max_chars, asked[0].comparison.query.terms)
    _fill(writer, standing, values, [passage for passage in gathered.passages if passage.words not in live])
    if filters == Filter() and not any(held.attribute == "name" for held in standing):
        writer.name_by_author()
    return writer.answer(note for _, notes in compared for note in notes)


def _fill(writer: BlockWriter, standing: list[Held], values: list[Held], passages: list[Passage]) -> None:
    """Each list comes with what is most needed first."""
    for held in standing:
        writer.give(ALWAYS, held, up_to=1 if held.attribute == "allergy" else PROFILE_SHARE)
    share = writer.block.share_used + KNOWN_SHARE
    for held in values:
        writer.give(ALWAYS if held in standing else NOW, held, up_to=1 if held.doubted_by else share)
    for passage in passages:
        for held in (each for each in standing if each.source is passage):
            writer.give(ALWAYS, held)
        writer.quote(passage)
    for held in standing:
        writer.give(ALWAYS, held)
