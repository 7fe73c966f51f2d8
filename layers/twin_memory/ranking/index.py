"""One end user's passages, arranged for ranking and changed in place."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from twin_memory.base.clock import micros
from twin_memory.base.lazy import Lazy
from twin_memory.model.filters import Condition, Filter, value_of
from twin_memory.model.passage import Passage
from twin_memory.ranking.columns import NOBODY, PATH_BYTES, Columns, Scores
from twin_memory.ranking.cues import Cues, cues
from twin_memory.ranking.postings import Mask, Postings, stable_hash
from twin_memory.ranking.survey import Survey
from twin_memory.ranking.vectors import dots, norms
from twin_memory.text.words import name_parts, other_forms, terms

_MOST_FIELDS = 32


class Index(Columns):
    """Not thread-safe: even a lookup may unpack postings or passages. Its columns and survey may be read meanwhile."""

    def __init__(self) -> None:
        super().__init__()
        self.passages = Lazy[int, Passage]()
        """By row."""
        self.terms = Postings()
        self.speakers = Postings()
        self._tags = Postings()
        self._fields: list[str] = []
        """Those that filters have tested lately. Each has a column."""
        self._rows = Lazy[str, int]()
        self._threads = Postings()
        """Each thread's rows, in the order of its passages."""
        self._start_survey()

    def __len__(self) -> int:
        return len(self.passages)

    def reserve(self, rows: int) -> None:
        super().reserve(rows)
        self._start_survey()  # Or it would hold on to the outgrown columns.

    def pack(self) -> dict[str, bytes]:
        """Only for an index from which nothing was removed. Its passages are not among the sections."""
        sections = self._pack_columns()
        for name, postings in self._postings().items():
            sections[f"{name}_keys"], sections[f"{name}_rows"] = postings.pack()
        return sections

    def attach(
        self, sections: Mapping[str, memoryview], ids: Sequence[str], passage_at: Callable[[int], Passage]
    ) -> None:
        """Take in what `pack` gave, before any filter is used. A passage is looked up when it is first needed."""
        rows = self._attach_columns(sections)
        for name, postings in self._postings().items():
            postings.attach(sections[f"{name}_keys"], sections[f"{name}_rows"], rows.start - 1)
        self._rows.promise(ids, rows.__getitem__)
        self.passages.promise(rows, passage_at)
        self._start_survey()

    def add(self, passages: Sequence[Passage], vectors: Sequence[bytes | None]) -> None:
        """Hold these passages, in place of any that have their ids."""
        arrivals = {passage.id: (passage, vector) for passage, vector in zip(passages, vectors, strict=True)}
        if not arrivals:
            return
        passages = [passage for passage, _ in arrivals.values()]
        vectors = [vector or b"" for _, vector in arrivals.values()]
        width = self._vector_width(max(map(len, vectors)))
        block = _matrix([vector if len(vector) == width else bytes(width) for vector in vectors], width)
        self.remove(arrivals)
        rows = self._take_rows(len(passages))
        self["vector"][rows] = block
        self["norm"][rows] = norms(block)
        self._fill(rows, passages)
        for row, passage in zip(rows, passages, strict=True):
            self._rows[passage.id] = row
            self.passages[row] = passage
            self._link(row, passage)
        self._start_survey()

    def remove(self, ids: Iterable[str]) -> None:
        """Drop the passages that have these ids. An id that is not held is passed over."""
        rows = [self._rows.pop(passage_id) for passage_id in ids if passage_id in self._rows]
        if not rows:
            return
        gone = []
        for row in rows:
            self._unlink(row, self.passages[row])
            gone.append(self.passages.pop(row))
        self._free_rows(rows)
        live = self["live"]
        labels = [_labels(*label) for label in {(passage.speaker, passage.title) for passage in gone}]
        self.terms.prune(chain(*(_all_terms(passage.words) for passage in gone), *(found for found, _ in labels)), live)
        self.speakers.prune(chain(*(names for _, names in labels)), live)
        self._tags.prune((tag for passage in gone for tag in passage.about), live)
        self._threads.prune((passage.thread for passage in gone), live)
        self._start_survey()

    def similarity(self, vector: bytes) -> Scores:
        """Each row's cosine with a vector; 0 for a row that has none."""
        query, held = _matrix([vector], len(vector)), self["vector"]
        if held.shape[1] != len(vector):
            return np.zeros(self.height, np.float32)
        cosines = dots(held, query[0])
        cosines *= self.survey.inverse_norms
        cosines *= 1 / max(norms(query).item(), 1)
        return cosines

    def row_of(self, passage: Passage) -> int:
        return self._rows[passage.id]

    def cosines(self, row: int, others: list[int]) -> list[float]:
        vectors, norm = self["vector"], self["norm"].data
        products = dots(vectors.take(others, axis=0), vectors[row]).tolist()
        return [product / max(norm[other] * norm[row], 1) for other, product in zip(others, products, strict=True)]

    def candidates(self, filters: Filter) -> Mask:
        """`filters.keeps` for every row."""
        kept: Mask = self["live"].copy()
        if filters.after is not None:
            kept &= self["moment"] >= micros(filters.after)
        if filters.before is not None:
            kept &= self["moment"] < micros(filters.before)
        if filters.scope:
            kept &= self._under(filters.scope)
        for tags in filters.about:
            tagged = np.zeros_like(kept)
            for tag in tags:
                tagged[self._tags.rows(tag)] = True
            kept &= tagged
        for condition in filters.conditions:
            rows = np.flatnonzero(kept)
            kept[rows] = _meeting(condition, self._values(condition.field)[rows])
        return kept

    def _under(self, scope: str) -> Mask:
        """Only a path's beginning has a column, which leaves a longer scope a part of one thread to decode."""
        under: Mask = np.strings.startswith(self["path"], scope.encode()[:PATH_BYTES])
        under &= "\0" not in scope  # NumPy takes it for padding.
        for row in np.flatnonzero(under).tolist() if len(scope) > PATH_BYTES else ():
            under[row] = self.passages[row].path.startswith(scope)
        return under

    def _values(self, field: str) -> NDArray[np.object_]:
        if field not in self._fields:
            cells = _cells(field, self.passages.values())
            if len(self._fields) == _MOST_FIELDS:
                del self._columns[self._fields.pop(0)]
            self._columns[field] = np.zeros(len(self._columns["live"]), np.object_)
            self[field][list(self.passages)] = cells
            self._fields.append(field)
        return self[field]

    def _start_survey(self) -> None:
        self.survey = Survey({name: self[name] for name in self._columns})

    def _postings(self) -> dict[str, Postings]:
        return {"terms": self.terms, "speakers": self.speakers, "tags": self._tags, "threads": self._threads}

    def _fill(self, rows: list[int], passages: Sequence[Passage]) -> None:
        labels, voices = cache(_labels), cache(stable_hash)  # Few speakers and titles among many passages.
        lengths = []
        for row, passage in zip(rows, passages, strict=True):
            said = terms(passage.words)
            label_terms, names = labels(passage.speaker, passage.title)
            self.terms.add(row, said + other_forms(passage.words) + label_terms)
            self.speakers.add(row, names)
            self._tags.add(row, passage.about)
            lengths.append(len(said))
        self["live"][rows] = True
        for field in self._fields:
            self[field][rows] = _cells(field, passages)
        self["length"][rows] = lengths
        self["chars"][rows] = [len(passage.words) for passage in passages]
        self["chars_with_heading"][rows] = [len(passage.text) for passage in passages]
        self["wording"][rows] = list(map(_wording, passages))
        self["machine"][rows] = [passage.voice == "machine" for passage in passages]
        self["moment"][rows] = [micros(passage.at) for passage in passages]
        self["day"][rows] = [passage.at.toordinal() for passage in passages]
        self["path"][rows] = [passage.path.encode() for passage in passages]
        self["has_speaker"][rows] = [bool(passage.speaker) for passage in passages]
        # A heading opens with who spoke, by name or else by role.
        self["voice"][rows] = [voices(passage.heading.partition("** ")[0]) for passage in passages]
        found = (cues(passage.words, passage.voice == "user") for passage in passages)
        for name, cells in zip(Cues._fields, zip(*found, strict=True), strict=True):
            self[name][rows] = cells

    def _link(self, row: int, passage: Passage) -> None:
        thread = self._threads.to_change(passage.thread)
        position = self._position(thread, passage)
        thread.insert(position, row)
        self._join(thread, position)
        self._join(thread, position + 1)

    def _unlink(self, row: int, passage: Passage) -> None:
        thread = self._threads.to_change(passage.thread)
        position = thread.index(row, self._position(thread, passage))
        del thread[position]
        self._join(thread, position)

    def _position(self, thread: Sequence[int], passage: Passage) -> int:
        return bisect_left(thread, passage.order, key=lambda row: self.passages[row].order)

    def _join(self, thread: Sequence[int], position: int) -> None:
        """Make neighbours of the row at a place in a thread and the one before it."""
        first = thread[position - 1] if position else NOBODY
        second = thread[position] if position < len(thread) else NOBODY
        if first != NOBODY:
            self._columns["next"][first] = second
        if second != NOBODY:
            self._columns["previous"][second] = first


def _cells(field: str, passages: Iterable[Passage]) -> NDArray[np.object_]:
    return np.fromiter((value_of(field, passage) for passage in passages), np.object_)


def _meeting(condition: Condition, values: NDArray[np.object_]) -> Mask:
    """`Condition.holds` for a whole column, without a Python call for each cell."""
    if condition.among is not None:
        met = set(filter(condition.holds, condition.among))
        return np.fromiter(map(met.__contains__, values.tolist()), np.bool_, len(values))
    kept = np.ones(len(values), np.bool_)
    for compare, bound in (
        (np.greater_equal, condition.least),
        (np.less, condition.below),
        (np.not_equal, condition.unless),
    ):
        if bound is not None:
            kept &= compare(values, np.array(bound, np.object_))  # As NumPy's own string, it would lose a closing NUL.
    return kept


def _all_terms(text: str) -> list[str]:
    return terms(text) + other_forms(text)


def _labels(speaker: str | None, title: str | None) -> tuple[list[str], set[str]]:
    """The terms of a speaker and a title, and the parts of the speaker's name."""
    return terms(speaker or "") + _all_terms(title or ""), set(name_parts(speaker or ""))


def _wording(passage: Passage) -> int:
    """Equal for the same words from the same speaker under the same title, in any process."""
    return stable_hash(ascii((passage.speaker, passage.title, passage.words)))


def _matrix(vectors: list[bytes], width: int) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), width)
