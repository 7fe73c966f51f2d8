"""What a filter costs beside a search: `python -m tests.benchmarks.filters [MESSAGES]`.

The rows are made up, with random words and vectors, and are put straight into a view. No store or model is timed.
"""

import random
import statistics
import sys
import time
from datetime import timedelta
from functools import partial

from tests.unit.search_fakes import START, TERMS, VECTOR_BYTES
from twin_memory.base.batches import batches
from twin_memory.base.clock import micros
from twin_memory.contract.browsing import LatestRequest
from twin_memory.contract.finding import SearchRequest
from twin_memory.engine.browsing.passages import latest
from twin_memory.engine.search.search import search
from twin_memory.model.item import Item
from twin_memory.model.item_keys import new_item_key
from twin_memory.model.landed import Landed
from twin_memory.ranking.index import Index
from twin_memory.store.layout import Layout
from twin_memory.store.rows.landed import encode_landed
from twin_memory.views.view import View

WORDS = ["".join(random.Random(number).choices("bdfgklmnprtaeiou", k=7)) for number in range(5000)]
FILTERS = {
    "No filter": None,
    "One session": {"session": "s7"},
    "One of 5 values": {"metadata": {"shop": "shop2"}},
    "A range of distinct numbers": {"metadata": {"total": {"gte": 100, "lt": 25_000.5}}},
    "Role, value and range": {"role": "user", "metadata": {"shop": {"ne": "shop2"}, "total": {"gt": 50}}},
}


def rows(count):
    chance, layout = random.Random(1), Layout("user", "epoch")
    for number in range(count):
        item = Item(
            id=f"m{number}",
            kind="message",
            text=" ".join(chance.choices(WORDS, k=15)),
            at=START + timedelta(minutes=number),
            role=("user", "assistant")[number % 2],
            session=f"s{number // 50}",
            metadata={"shop": f"shop{number % 5}", "total": number + 0.25},
        )
        item_key = new_item_key(f"th_{number // 50:016x}", micros(item.at), 0, f"ev_{number:016x}")
        landed = Landed.of(item, item_key, 1).with_vectors(TERMS.name, [chance.randbytes(VECTOR_BYTES)])
        yield layout.landed(item_key).name, encode_landed(landed)


def timed(run):
    began = time.process_time()
    run()
    return (time.process_time() - began) * 1000


def main(count):
    view, chance = View(Index(), TERMS.name, frozenset()), random.Random(2)
    for batch in batches(rows(count), 1000):
        view.apply(dict(batch))
    queries = [" ".join(chance.choices(WORDS, k=4)) for _ in range(21)]
    search(view, TERMS, SearchRequest(query=queries[0]))
    print("| Filter | First search, ms | Search, ms | `latest`, ms |\n|---|---|---|---|")
    for name, filters in FILTERS.items():
        requests = [SearchRequest(query=query, filters=filters) for query in queries]
        first, *later = (timed(partial(search, view, TERMS, request)) for request in requests)
        listing = [timed(partial(latest, view, LatestRequest(filters=filters))) for _ in range(5)]
        print(f"| {name} | {first:.0f} | {statistics.median(later):.0f} | {statistics.median(listing):.0f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
