import pickle
import random

import pytest

from tests.unit.search_fakes import chat, compared, hits, indexed, passage
from twin_memory.engine.search.comparing import VECTORS_MISSING
from twin_memory.ranking.index import Index
from twin_memory.ranking.signals import SIGNALS

WORDS = [
    "dog",
    "greyhound",
    "cello",
    "rain",
    "Ann",
    "I",
    "you",
    "yesterday",
    "ERR-7",
    "成都",
    "why?",
    "March",
    "moved",
    "Häuser",
    "машину",
]


def random_passage(chance):
    number = chance.randrange(40)
    return passage(
        str(number),
        " ".join(chance.choices(WORDS, k=chance.randint(1, 5))),
        minute=chance.randrange(100_000),
        thread=f"th_{number % 3}",
        speaker=chance.choice([None, "Ann Lee", "Bo"]),
        heading=chance.choice(["**user** ", "**assistant** "]),
        title=chance.choice([None, "Rain"]),
        about=chance.choice([(), ("topic:a",), ("topic:a", "topic:b")]),
    )


def measures(index, query):
    comparison = compared(index, query)[0]
    columns = [signal.measure(comparison) for signal in SIGNALS]
    return {held.id: [column[row] for column in columns] for row, held in index.passages.items()}


@pytest.mark.parametrize("seed", range(10))
def test_a_changed_index_ranks_like_a_fresh_one(seed):
    chance, index, held = random.Random(seed), Index(), {}
    for _ in range(25):
        arrivals = [random_passage(chance) for _ in range(chance.randrange(8))]
        indexed(*arrivals, into=index)
        held |= {each.id: each for each in arrivals}
        gone = chance.sample(sorted(held), chance.randint(0, len(held) // 2))
        index.remove([*gone, *gone, "never/held"])
        held = {name: each for name, each in held.items() if name not in gone}

        fresh = indexed(*sorted(held.values(), key=lambda each: each.order))
        query = chance.choice(["", "When did Ann ", "latest ", "in April "]) + " ".join(chance.choices(WORDS, k=2))
        about = chance.choice([(), (frozenset({"topic:b"}),)])
        assert hits(index, query, about=about) == hits(fresh, query, about=about)
        if held:
            assert measures(index, query) == measures(fresh, query)


def test_a_removed_passage_leaves_no_trace():
    secret = passage("qx7", "quillwort", thread="th_qx7", speaker="Brannock", title="Vexholm", about=("topic:zindrel",))
    index = indexed(secret, *chat("The locker is blue."))
    index.remove([secret.id])
    state = pickle.dumps(index).lower()
    assert b"locker" in state
    assert not [word for word in (b"qx7", b"quillwort", b"brannock", b"vexholm", b"zindrel") if word in state]
    assert index["vector"].any(axis=1).sum() == 1


def test_churn_does_not_grow_the_index():
    index, sizes = indexed(*chat("anchor")), []
    for round_ in range(100, 150):
        batch = chat(*(f"word{round_}x{n}" for n in range(10)), thread=f"th_{round_}")
        indexed(*batch, into=index).remove(each.id for each in batch)
        sizes.append(len(pickle.dumps(index)))
    assert sizes[-1] == sizes[1]


def test_adding_a_passage_again_gives_it_its_vector():
    index, [dog] = Index(), chat("greyhound")
    index.add([dog], [None])
    assert hits(index, "dog") == []
    assert hits(indexed(dog, into=index), "dog") == ["m0"]


def test_a_vector_of_another_size_counts_as_missing():
    index = indexed(*chat("heron"))
    index.add(chat("kettle", thread="k"), [b"short"])
    assert (hits(index, "kettle"), compared(index, "kettle")[1]) == (["k0"], [VECTORS_MISSING])
