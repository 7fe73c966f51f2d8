"""The signals whose weighted sum is a passage's score. Every signal's weight is here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from twin_memory.ranking.columns import Scores
from twin_memory.ranking.comparison import Comparison

WELL = 0.5
"""A passage matches well from this share of the best match."""
RARE_HOLDERS = 20
"""A code is rare while at most this many passages hold it."""


@dataclass(frozen=True)
class Signal:
    name: str
    weight: float
    measure: Callable[[Comparison], Scores]


def _words_in_a_paragraph(comparison: Comparison) -> Scores:
    """A long passage is worth its room when it holds the query's words itself."""
    return comparison.words.alone * comparison.survey.size


def _rare_code(comparison: Comparison) -> Scores:
    if not comparison.query.codes:
        return comparison.nothing
    codes = comparison.zeros()
    for match in comparison.term_matches:
        if len(match.rows) <= RARE_HOLDERS and match.term in comparison.query.codes:
            written, passages = comparison.query.codes[match.term], comparison.index.passages
            codes[match.rows] += [written in passages[row].text for row in match.rows.tolist()]
    return codes


def _meaning_nearby(comparison: Comparison) -> Scores:
    best = comparison.similarity.clip(0, np.inf)
    for neighbours, places in ((comparison.survey.before, 3), (comparison.survey.after, 2)):
        for _ in range(places):
            best = neighbours.higher(best)
    return best


def _reply(comparison: Comparison) -> Scores:
    """How much nearer the query is to the question before a passage than to the passage."""
    nearer = comparison.survey.before.of(comparison.similarity)
    nearer -= comparison.similarity
    nearer *= comparison.survey.answers & (nearer > 0)
    return nearer


def _when(comparison: Comparison) -> Scores:
    return _flag(comparison, "tells_time") if comparison.query.asks_when else comparison.nothing


def _latest(comparison: Comparison) -> Scores:
    """Among the passages that match well, 1 for the newest, a half for the one before it, and so on."""
    if not comparison.query.asks_latest:
        return comparison.nothing
    fit = (comparison.words.alone + 2 * comparison.similarity) * comparison.matching
    rows, latest = np.flatnonzero(fit > WELL * fit.max()), comparison.zeros()
    latest[rows[np.argsort(-comparison.index["moment"][rows])]] = 1 / np.arange(1, len(rows) + 1)
    return latest


def _machine(comparison: Comparison) -> Scores:
    """Against what an assistant or a tool said, and a little for it where that is what the query asks about."""
    machine = _flag(comparison, "machine")
    return -0.4 * machine if comparison.query.asks_machine else machine


def _flag(comparison: Comparison, column: str) -> Scores:
    flags = comparison.index[column]
    return flags.astype(np.float32) if flags.any() else comparison.nothing


BY_ITSELF = (
    Signal("substance", 0.5, lambda comparison: comparison.index["substance"]),
    Signal("preference", 2, lambda comparison: _flag(comparison, "prefers")),
    Signal("length", -3, lambda comparison: comparison.survey.size),
)
"""Their sum is kept until the index changes, so they must not use the query."""
BY_WORDING = (
    Signal("words", 2, lambda comparison: comparison.words.close),
    Signal("words nearby", 1, lambda comparison: comparison.words.wide),
    Signal("words in a paragraph", 5, _words_in_a_paragraph),
    Signal("rare code", 20, _rare_code),
    Signal("speaker", 3, lambda comparison: comparison.named),
    Signal("date", 6, lambda comparison: comparison.timely),
    Signal("when", 1.5, _when),
    Signal("machine", -4, _machine),
)
"""They are measured while the query is being embedded, so they must not use `similarity`."""
BY_MEANING = (
    Signal("meaning", 7, lambda comparison: comparison.similarity),
    Signal("meaning nearby", 7, _meaning_nearby),
    Signal("reply", 4, _reply),
    Signal("latest", 4, _latest),
)
SIGNALS = BY_ITSELF + BY_WORDING + BY_MEANING


def score_wording(comparison: Comparison) -> None:
    survey = comparison.survey
    if survey.scores is None:
        survey.scores = _added_to(comparison.zeros(), comparison, BY_ITSELF)
    comparison.scores = _added_to(survey.scores.copy(), comparison, BY_WORDING)


def score_meaning(comparison: Comparison) -> None:
    _added_to(comparison.scores, comparison, BY_MEANING)


def _added_to(scores: Scores, comparison: Comparison, signals: Iterable[Signal]) -> Scores:
    for signal in signals:
        if (measure := signal.measure(comparison)) is not comparison.nothing:
            scores += signal.weight * measure
    return scores
