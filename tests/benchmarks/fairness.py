"""How much one end user's work slows another on a laptop: python -m tests.benchmarks.fairness [CASE ...]

In each case B does the same thing on an idle server, and then while A keeps the server busy.
A case is a function in `CASES`. It is given `start(**settings)`, which starts a fresh server, and returns `Times`.
"""

import argparse
import json
import random
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.conversations import Turn
from tests.benchmarks.growth import Caller, grow, messages
from tests.server import COMMAND, Server, holds, until

PAUSE_SECONDS = 0.05
_WORDS = """I we my the a to and in with for last week yesterday finally really went bought painted cooked visited think
love need garden sister train market bicycle concert river kitchen project weekend coffee library winter friends"""


class Times(NamedTuple):
    """B's, in seconds."""

    idle: list[float]
    busy: list[float]


def sentences():
    chance, words = random.Random(0), _WORDS.split()
    while True:
        yield " ".join(chance.choices(words, k=chance.randint(6, 20))).capitalize() + "."


def chat(length):
    said = sentences()
    turns = (Turn("", "", ("Ana", "Ben")[n % 2], None, None, f"{next(said)} {next(said)}") for n in count())
    return list(islice(messages(turns), length))


def idle_then_busy(probe, work, idle_probes=30):
    """Times `probe` alone, and then again and again for as long as `work` runs."""

    def timed():
        time.sleep(PAUSE_SECONDS)
        began = time.perf_counter()
        probe()
        return time.perf_counter() - began

    times = Times([timed() for _ in range(idle_probes)], [])
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not (times.busy and working.done()):
            times.busy.append(timed())
        working.result()
    return times


def importing(start):
    """B adds with `wait` while A's 2,000 messages are added and landed"""
    server, said = start(), sentences()
    a, b = Caller(server, "a"), Caller(server, "b")

    def add():
        assert not b.ask("/v1/memory/add", items=[{"role": "user", "text": next(said)}], wait=True)["pending"]

    return idle_then_busy(add, lambda: grow(a, chat(2000), read=False))


def waiting(start):
    """B searches while A keeps forty adds with `wait` under way"""
    server, said = start(), sentences()
    b = Caller(server, "b")
    grow(b, chat(50), read=False)
    texts = list(islice(said, 400))

    def add_in_turn(first):
        a = Caller(server, "a")
        for text in texts[first::40]:
            a.ask("/v1/memory/add", items=[{"role": "user", "text": text}], wait=True)

    def add_forty_at_once():
        with ThreadPoolExecutor(40) as pool:
            list(pool.map(add_in_turn, range(40)))

    return idle_then_busy(lambda: b.ask("/v1/memory/search", query=next(said)), add_forty_at_once)


def reading(start):
    """B's message is read while a model that takes 1 s a window reads A's 120 KB document"""
    with _slow_model() as url:
        server = start(READER="openai", MODEL="slow", MODEL_URL=url)
        a, b, names = Caller(server, "a"), Caller(server, "b"), map(str, count())

        def have_read(caller, **item):
            caller.ask("/v1/memory/add", items=[{"id": (name := next(names)), **item}])
            until(lambda: caller.ask("/v1/memory/status", ids=[name])["phases"][name] == "folded", 120)

        def document():
            have_read(a, kind="document", text=" ".join(islice(sentences(), 3000))[:120_000])

        return idle_then_busy(lambda: have_read(b, role="user", text="I live in Turku."), document, idle_probes=2)


def expiring(start):
    """B's item leaves the disk after its expiry, while A's thread of 3,000 messages expires just before"""
    server, thread = start(), [item | {"at": "2010-01-01"} for item in chat(3000)]
    a, b = Caller(server, "a"), Caller(server, "b")

    def lingers(expires):
        b.ask("/v1/memory/add", items=[{"text": "zqbrief", "expires": _date(expires)}], wait=True)
        assert time.time() < expires - 1, "the machine is too slow to set the case up in time"
        time.sleep(expires - time.time())
        until(lambda: not holds(server.data, "zqbrief"), 120)
        return time.time() - expires

    grow(a, thread)
    # Uneven steps, so that the expiries fall at different points between two sweeps.
    idle, expires = [lingers(time.time() + 4 + n / 5) for n in range(5)], time.time() + 30
    for first in range(0, len(thread), 500):
        a.ask("/v1/memory/add", items=[item | {"expires": _date(expires)} for item in thread[first : first + 500]])
    return Times(idle, [lingers(expires + 1)])


def _date(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()


@contextmanager
def _slow_model():
    """Like a model on a laptop, it answers one request at a time."""
    answer = json.dumps({"choices": [{"message": {"content": '{"facts": []}'}}]}).encode()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            time.sleep(1)
            self.send_response(200)
            self.send_header("Content-Length", str(len(answer)))
            self.end_headers()
            self.wfile.write(answer)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{model.server_port}/v1"
        model.shutdown()


CASES = [importing, waiting, reading, expiring]


def measure(case, command):
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:

        def start(**settings):
            env = {f"TWIN_MEMORY_{name}": value for name, value in settings.items()}
            return running.enter_context(Server(Path(folder), command, **env))

        return case(start)


def main():
    cases = {case.__name__: case for case in CASES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=cases.get, default=CASES, metavar="CASE", help=", ".join(cases))
    parser.add_argument("--beside", type=Path, metavar="COMMAND", help="another release's twin-memory, to compare with")
    options = parser.parse_args()
    if None in options.cases:
        parser.error(f"the cases are {', '.join(cases)}")
    commands = {"this": COMMAND} | ({"beside": options.beside} if options.beside else {})
    print(" " * 8, *(f"{name:>13}" for name in ("idle, ms", "busy, ms", "ratio", "slowest ratio", "samples")))
    for case in options.cases:
        print(f"{case.__name__}: {case.__doc__}")
        for name, command in commands.items():
            times = measure(case, command)
            idle, busy = map(statistics.median, times)
            figures = 1000 * idle, 1000 * busy, busy / idle, max(times.busy) / idle
            print(f"{name:>8}", *(f"{figure:>13,.1f}" for figure in figures), f"{len(times.busy):>13}", flush=True)


if __name__ == "__main__":
    main()
