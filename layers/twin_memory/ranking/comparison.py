"""A query set against every row of an index: the measures that signals are made from."""

from datetime import date
from functools import cached_property

import numpy as np

from twin_memory.base.clock import DAY
from twin_memory.model.embedder import Traits
from twin_memory.model.filters import Filter
from twin_memory.ranking.columns import Scores
from twin_memory.ranking.index import Index
from twin_memory.ranking.postings import Mask
from twin_memory.ranking.query import Query
from twin_memory.ranking.word_scores import TermMatch, WordScores, term_matches, word_scores
from twin_memory.text.words import terms

PREFERENCE_RELATED = 0.1
"""A preference bears on requests that are worded quite differently, so it needs less similarity than other passages."""
OUTSIDE_A_PERIOD = 0.5
"""The most pull that "yesterday" has on another day: whoever asks so remembers when it was."""
DAYS_TOLD_AFTER = 10
DAYS_TOLD_BEFORE = 3
"""How fast a date's pull fades: things are told in the days after they happen, and less often before."""


class Comparison:
    def __init__(self, index: Index, query: Query) -> None:
        self.index, self.survey, self.query = index, index.survey, query
        self.nothing = self.survey.nothing
        """The measure of a signal that the query does not raise."""
        self.similarity, self.traits = self.nothing, Traits()
        """They stay so in a search by words alone."""
        self.scores = self.nothing
        """The weighted sum of the signals."""
        self.shared: dict[int, dict[int, float]] = {}
        """What `sequels` has found for each row so far."""
        self._candidates: dict[Filter, Mask] = {}

    def candidates(self, filters: Filter) -> Mask:
        if filters not in self._candidates:
            self._candidates[filters] = self.index.candidates(filters)
        return self._candidates[filters]

    def zeros(self) -> Scores:
        return np.zeros(self.index.height, np.float32)

    @cached_property
    def term_matches(self) -> list[TermMatch]:
        return list(term_matches(self.index, self.query.terms))

    @cached_property
    def words(self) -> WordScores:
        return word_scores(self.index, self.term_matches)

    @cached_property
    def named(self) -> Scores:
        """From 0 to 1: how much of the speaker's name is in the query. Without a speaker, a mention counts."""
        if not self.query.names:
            return self.nothing
        parts = self.zeros()
        for name in self.query.names:
            by_name = self._holding(terms(name), among=self.survey.without_speaker)
            by_name[self.index.speakers.rows(name)] = True
            parts += by_name
        if len(self.query.names) > 1:
            parts /= max(float(parts.max()), 1)
        return parts

    @cached_property
    def timely(self) -> Scores:
        """1 for a passage of a date that the query names, or one that names it too; less with each day away."""
        if not self.query.dates:
            return self._in_periods() if self.query.periods else self.nothing
        # Adjoining rows are mostly of one day, so each run of them is measured once.
        day_of_row = self.index["day"]
        starts = np.flatnonzero(np.append(True, day_of_row[1:] != day_of_row[:-1]))
        days, day_of_run = np.unique(np.maximum(day_of_row[starts], 1), return_inverse=True)
        years = {date.fromordinal(day).year for day in days.tolist()}
        distance = np.full(len(days), np.inf)
        mentions = np.zeros(self.index.height, np.bool_)
        for named in self.query.dates:
            mentions |= self._holding(terms(named.written), among=self.index["live"])
            near = [named.year] if named.year else years | {year - 1 for year in years}
            for first, last in filter(None, map(named.days_in, near)):
                early, late = (first.toordinal() - days) / DAYS_TOLD_BEFORE, (days - last.toordinal()) / DAYS_TOLD_AFTER
                distance = np.minimum(distance, np.maximum(early, late).clip(min=0))
        pull: Scores = np.exp(-distance).astype(np.float32)[day_of_run].repeat(np.diff(starts, append=len(mentions)))
        pull[mentions] = 1
        return pull

    def _in_periods(self) -> Scores:
        pull, moments = self.zeros(), self.index["moment"]
        for start, end in self.query.periods:
            away = np.maximum((start - moments) / DAYS_TOLD_BEFORE, (moments - end + 1) / DAYS_TOLD_AFTER) / DAY
            np.maximum(pull, np.where(away > 0, OUTSIDE_A_PERIOD * np.exp(-away.clip(min=0)), 1), out=pull)
        return pull

    @cached_property
    def matching(self) -> Mask:
        """The rows that share a word, a name, a date or meaning with the query, and replies to questions that do."""
        similarity, terse, preferences = self.similarity, self.survey.terse, self.survey.preferences
        shares: Mask = similarity >= self.traits.related
        shares[terse] = similarity.take(terse) >= self.traits.related_if_terse
        shares |= self.words.alone > 0
        if shares.any():
            shares[preferences] |= similarity.take(preferences) >= PREFERENCE_RELATED
        shares |= self.survey.before.of(shares) & self.survey.answers
        if self.named is not self.nothing:
            shares |= self.named > 0
        if self.timely is not self.nothing:
            shares |= self.timely == 1
        return shares

    def _holding(self, wanted: list[str], among: Mask) -> Mask:
        """The rows that hold all of these terms."""
        held: Mask = among.copy() if wanted else np.zeros_like(among)
        for term in wanted if held.any() else ():
            holds = np.zeros_like(held)
            holds[self.index.terms.rows(term)] = True
            held &= holds
        return held
