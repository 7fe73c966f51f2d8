"""How much of a set's evidence search puts in the first 4,000 characters, beside plain BM25.

python -m tests.benchmarks.recall FOLDER ... [--ablate] [--vectors FILE]

Each folder is one set. The embedder is the one that the settings name.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from tests.benchmarks import conversations
from tests.benchmarks.vectors import Remembering
from twin_memory.base.clock import micros
from twin_memory.base.digests import digest
from twin_memory.base.settings import Settings
from twin_memory.engine.search.comparing import compare
from twin_memory.engine.search.search import fitting
from twin_memory.model.filters import Filter
from twin_memory.model.item import Item
from twin_memory.model.item_keys import new_item_key
from twin_memory.model.landed import Landed
from twin_memory.model.threads import thread_for
from twin_memory.ranking.index import Index
from twin_memory.ranking.rank import rank
from twin_memory.ranking.signals import SIGNALS
from twin_memory.text.cutting import LONGEST
from twin_memory.wiring import embedders_for

SEARCH_CHARS, PROMPT_CHARS = 6000, 4000
PART_CHARS = 300
"""How much of a turn that is longer than a passage must be shown."""


def index_of(turns, embedder):
    index, passages = Index(), []
    for born, turn in enumerate(turns):
        said = {"author": turn.speaker, "role": turn.role, "session": turn.session}
        item = Item(id=turn.id, kind="message", text=turn.text, at=turn.at, **said)
        item_key = new_item_key(thread_for(item, {}), micros(item.at), born, digest(turn.id))
        passages += Landed.of(item, item_key, born).passages()
    index.add(passages, embedder.embed([passage.words for passage in passages]))
    return index


def ranked_without(left_out, comparison, measured):
    comparison.scores = sum(each.weight * measured[each.name] for each in SIGNALS if each.name != left_out)
    return [hit.passage for hit in fitting(rank(comparison, Filter()), SEARCH_CHARS)]


def plain_bm25(comparison, _):
    scores = comparison.zeros()
    for match in comparison.term_matches:
        scores[match.rows] += match.scores
    return (comparison.index.passages[row] for row in np.argsort(-scores).tolist() if scores[row] > 0)


def recall(hits, question, said):
    """The share of the evidence turns that the prompt holds: whole, or for a long one in part and with the answer."""
    room, shown = PROMPT_CHARS, defaultdict(str)
    for hit in hits:
        if (room := room - len(hit.text)) < 0:
            break
        shown[hit.item] += " ".join(hit.text.split())
    span = " ".join(question.span.split())
    return fmean(
        said[turn] in shown[turn]
        or (len(said[turn]) > LONGEST and len(shown[turn]) >= PART_CHARS and span in shown[turn])
        for turn in question.evidence
    )


def column_of(folder, question):
    """A category such as `en>de` gives the languages of a question and of its text."""
    asked_in, is_pair, written_in = question.category.partition(">")
    return folder.name + ("" if not is_pair else "-same" if asked_in == written_in else "-cross")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each with one conversation in each .json file")
    parser.add_argument("--ablate", action="store_true", help="also take out each signal in turn")
    parser.add_argument("--vectors", default=":memory:", help="a file that keeps vectors between runs")
    options = parser.parse_args()
    chosen, _ = embedders_for(Settings.from_environment())
    embedder = Remembering(chosen, options.vectors)
    methods = {"plain BM25": plain_bm25, "Twin Memory": partial(ranked_without, None)}
    for left_out in SIGNALS if options.ablate else ():
        methods[f"without {left_out.name}"] = partial(ranked_without, left_out.name)

    shares = defaultdict(lambda: defaultdict(list))
    for folder in options.folders:
        for conversation in conversations.load(folder):
            index, now = index_of(conversation.turns, embedder), max(turn.at for turn in conversation.turns)
            said = {turn.id: " ".join(turn.text.split()) for turn in conversation.turns}
            for question in conversation.questions:
                comparison, _ = compare(index, question.text, embedder, now)
                measured = {signal.name: signal.measure(comparison) for signal in SIGNALS}
                for name, method in methods.items():
                    shares[name][column_of(folder, question)].append(
                        recall(method(comparison, measured), question, said)
                    )
    print(f"{'':24}", *(f"{column:>12}" for column in shares["plain BM25"]))
    print(f"{'questions':24}", *(f"{len(found):12}" for found in shares["plain BM25"].values()))
    for name, columns in shares.items():
        print(f"{name:24}", *(f"{fmean(found):12.3f}" for found in columns.values()))


if __name__ == "__main__":
    main()
