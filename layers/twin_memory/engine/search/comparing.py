"""Setting a query against an index, by meaning where the embedder can and else by words alone."""

import threading
from collections.abc import Callable, Iterable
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

Steps = Callable[[Comparison], Iterable[object]]
"""Work that can be done ahead, on the scores by wording. Its steps are taken until the query's vector is there."""


def compare(
    index: Index,
    text: str,
    embedder: Embedder,
    now: datetime,
    meanwhile: Callable[[], object] = lambda: None,
    ahead: Steps = lambda _: (),
) -> tuple[Comparison, list[str]]:
    """With its scores, and the notes on why the answer may be weaker than usual.

    `meanwhile` is called while the query is embedded.
    """
    comparison, embedded = Comparison(index, parse(text, index.speakers, now)), threading.Event()
    if not len(index):
        return comparison, []

    def without_the_vector() -> None:
        # Plain Python comes first, since the embedding thread must wait for the interpreter, and NumPy lets go of it.
        meanwhile()
        _ = comparison.query.is_foreign  # Worked out now, and kept for `_add_meaning`.
        score_wording(comparison)
        for _step in () if embedded.is_set() else ahead(comparison):
            if embedded.is_set():
                return

    with beside(without_the_vector):
        notes = _add_meaning(comparison, embedder, embedded)
    score_meaning(comparison)
    return comparison, notes


def _add_meaning(comparison: Comparison, embedder: Embedder, embedded: threading.Event) -> list[str]:
    index, survey, query = comparison.index, comparison.survey, comparison.query
    try:
        traits = embedder.traits()
        if traits.latin_only and not is_latin(query.to_embed):
            return [OTHER_SCRIPT] if any(map(str.isalpha, query.text)) else []
        [vector] = embedder.embed([query.to_embed])
    except EmbedderUnavailable:
        return [WORDS_ALONE]
    finally:
        embedded.set()
    similarity = index.similarity(vector)
    similarity -= traits.unrelated
    similarity *= (FOREIGN_TRUST if traits.latin_only and query.is_foreign else 1) / (1 - traits.unrelated)
    similarity[survey.without_vector] = 0
    if traits.latin_only:
        similarity[survey.in_other_scripts] = 0
    comparison.similarity, comparison.traits = similarity, traits
    return [VECTORS_MISSING] if survey.awaits_vectors else []
