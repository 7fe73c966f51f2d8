import random
import threading

import numpy as np
import pytest

from tests.unit.search_fakes import NOW, TERMS, TermEmbedder, chat, compared, indexed, passage
from twin_memory.engine.search.comparing import compare
from twin_memory.model.filters import Filter
from twin_memory.ranking.ordering import in_order
from twin_memory.ranking.rank import rank, rehearse


@pytest.mark.parametrize(("wordings", "levels"), [(1, 1), (3, 4), (60, 10), (5000, 3), (5000, 5000)])
def test_pages_give_the_order_of_one_whole_sort(wordings, levels):
    chance = random.Random(wordings + levels)
    index = indexed(*(passage(str(n), f"w{chance.randrange(wordings)}", chance.randrange(20)) for n in range(1500)))
    scores = np.array([chance.randrange(levels) - 2 for _ in range(index.height)], np.float32)
    among = index["live"] & np.array([chance.random() < 0.9 for _ in range(index.height)])

    rows = sorted(among.nonzero()[0].tolist(), key=lambda row: (scores[row], index.passages[row].order), reverse=True)
    firsts = set({index.passages[row].words: row for row in reversed(rows)}.values())
    hits = list(in_order(index, scores, among))
    assert [hit.row for hit in hits] == sorted(rows, key=lambda row: row not in firsts)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_copies_are_set_aside_before_further_pieces_lose_anything():
    pieces = {"a1": ("heron", 11), "b1": ("heron", 10.5), "a2": ("egret", 10), "b2": ("stork", 9.5), "c1": ("ibis", 9)}
    index = indexed(
        *(passage(name, words, item_digest=name[0], voice="machine") for name, (words, _) in pieces.items())
    )
    scores = np.array([0, *(score for _, score in pieces.values())], np.float32)

    hits = [(hit.passage.item, hit.score) for hit in in_order(index, scores, index["live"])]
    assert hits == [("a1", 11), ("b2", 9.5), ("c1", 9), ("a2", 8), ("b1", 8)]


def test_the_note_on_vectors_does_not_count_passages_while_they_are_being_decoded(monkeypatch):
    index = indexed(*chat("heron", "egret"))
    monkeypatch.setattr(index.passages, "_unmade", -1)
    assert compared(index, "heron")[1] == []


def test_a_rehearsal_changes_no_answer():
    turns = "I ordered a monitor arm, order 50177.", "Lunch?", "Soup.", "Bread.", "Tea.", "Order 50177 is cancelled."
    index, rehearsed, steps = indexed(*chat(*turns)), threading.Event(), []

    class Slow(TermEmbedder):
        def embed(self, texts):
            assert rehearsed.wait(30)
            return TERMS.embed(texts)

    def ahead(comparison):
        steps.extend(rehearse(comparison, Filter()))
        rehearsed.set()
        return ()

    ranked = list(rank(compare(index, "monitor arm", Slow(), NOW, ahead=ahead)[0], Filter()))
    assert steps
    assert [hit.passage.item for hit in ranked] == ["m0", "m5"]
    assert ranked == list(rank(compared(index, "monitor arm")[0], Filter()))
