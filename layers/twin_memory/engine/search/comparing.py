"""Setting a query against an index, by meaning where the embedder can and else by words alone."""

from collections.abc import Callable
from datetime import datetime

from twin_memory.base.beside import beside
from twin_memory.model.embedder import Embedder, EmbedderUnavailable
from twin_memory.ranking.comparison import Comparison
from twin_memory.ranking.index import Index
from twin_memory.ranking.query import parse
from twin_memory.ranking.signals import score_meaning, score_wording
from twin_memory.text.words import is_latin

WORDS_ALONE = "The embedding model is not available, so this search went by words alone."
OTHER_SCRIPT = "The embedding model does not know this script, so this search went by words alone."
VECTORS_MISSING = "Some passages have no vector yet, so they were searched by words alone."
FOREIGN_TRUST = 0.5
"""What a model for English makes of a query in another language counts for this much."""


def compare(
    index: Index, text: str, embedder: Embedder, now: datetime, meanwhile: Callable[[], object] = lambda: None
) -> tuple[Comparison, list[str]]:
    """With its scores, and the notes on why the answer may be weaker than usual.

    `meanwhile` is the caller's own work, which may be done while the query is being embedded.
    """
    comparison = Comparison(index, parse(text, index.speakers, now))
    if not len(index):
        return comparison, []

    def without_the_vector() -> None:
        score_wording(comparison)
        _ = comparison.query.is_foreign, meanwhile()

    with beside(without_the_vector):
        notes = _add_meaning(comparison, text, embedder)
    score_meaning(comparison)
    return comparison, notes


def _add_meaning(comparison: Comparison, text: str, embedder: Embedder) -> list[str]:
    index, survey, to_embed = comparison.index, comparison.survey, comparison.query.to_embed
    try:
        traits = embedder.traits()
        if traits.latin_only and not is_latin(to_embed):
            return [OTHER_SCRIPT] if any(map(str.isalpha, text)) else []
        similarity = index.similarity(embedder.embed([to_embed])[0])
    except EmbedderUnavailable:
        return [WORDS_ALONE]
    trust = FOREIGN_TRUST if traits.latin_only and comparison.query.is_foreign else 1
    similarity -= traits.unrelated
    similarity *= trust / (1 - traits.unrelated)
    similarity[survey.without_vector] = 0
    if traits.latin_only:
        similarity[survey.in_other_scripts] = 0
    comparison.similarity, comparison.traits = similarity, traits
    return [] if index.height - len(survey.without_vector) == len(index) else [VECTORS_MISSING]
