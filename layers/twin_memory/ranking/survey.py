"""What holds for an index's rows whatever the query, so that searches need not work it out again."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twin_memory.ranking.columns import Scores
from twin_memory.ranking.neighbours import Neighbours
from twin_memory.ranking.postings import Mask, Rows
from twin_memory.text.cutting import LONGEST


class Survey:
    """Each measure is taken when it is first asked for. An index that changes starts a new survey."""

    def __init__(self, columns: Mapping[str, NDArray[Any]]) -> None:
        self._columns = columns
        self.scores: Scores | None = None
        """The sum of the signals that need no query, which the first search leaves here."""

    @cached_property
    def nothing(self) -> Scores:
        """A zero for each row. It cannot be written to, and takes no memory."""
        return np.broadcast_to(np.float32(0), len(self._columns["live"]))

    @cached_property
    def before(self) -> Neighbours:
        return Neighbours(self._columns["previous"], -1)

    @cached_property
    def after(self) -> Neighbours:
        return Neighbours(self._columns["next"], 1)

    @cached_property
    def takes_turn(self) -> Mask:
        """The rows whose speaker is not that of the row before."""
        differs: Mask = self.before.of(self._columns["voice"]) != self._columns["voice"]
        return differs

    @cached_property
    def answers(self) -> Mask:
        """The rows that follow someone else's question."""
        answers: Mask = self.before.of(self._columns["asks"]) & self.takes_turn
        return answers

    @cached_property
    def size(self) -> Scores:
        """From 0 for a word, which takes its sense from the turns around it, to 1 for a paragraph."""
        size: Scores = np.multiply(self._columns["chars"], 1 / LONGEST, dtype=np.float32)
        return size

    @cached_property
    def term_count(self) -> int:
        """Of all passages, with repeats."""
        return int(self._columns["length"].sum())

    @cached_property
    def terse(self) -> Rows:
        """The passages of one term or none."""
        return np.flatnonzero(self._columns["length"] <= 1)

    @cached_property
    def preferences(self) -> Rows:
        return np.flatnonzero(self._columns["prefers"])

    @cached_property
    def inverse_norms(self) -> Scores:
        inverse: Scores = 1 / np.maximum(self._columns["norm"], 1)
        return inverse

    @cached_property
    def without_vector(self) -> Rows:
        """Free rows are among them."""
        return np.flatnonzero(self._columns["norm"] == 0)

    @cached_property
    def awaits_vectors(self) -> bool:
        return bool(self._columns["live"].take(self.without_vector).any())

    @cached_property
    def without_speaker(self) -> Mask:
        without: Mask = self._columns["live"] & ~self._columns["has_speaker"]
        return without

    @cached_property
    def in_other_scripts(self) -> Rows:
        return np.flatnonzero(~self._columns["latin"])
