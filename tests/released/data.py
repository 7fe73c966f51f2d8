"""Opening what release 10867ec stored, and comparing answers with the ones that it gave."""

import base64
import gzip
import json
import re
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

from tests import sides
from tests.world import Message, World

FIXTURES = Path(__file__).parent / "fixtures"
EXPORT = FIXTURES / "export.jsonl"


def exact(text):
    """JSON in which `1.10` and `1.1` differ."""
    return json.loads(text, parse_float=lambda digits: ("number", digits))


def notes(side):
    return json.loads((FIXTURES / side / "notes.json").read_bytes())


def answers(side, *routes):
    """A route, a request and the release's answer, for each thing that Alice asked."""
    asked = map(exact, (FIXTURES / side / "answers.jsonl").read_bytes().splitlines())
    found = [each for each in asked if each[0] in routes or not routes]
    assert found
    return found


def unpack(folder):
    folder.mkdir(exist_ok=True)
    file = folder / "memory.sqlite"
    file.write_bytes(gzip.decompress((FIXTURES / "sqlite" / "memory.sqlite.gz").read_bytes()))
    return file


@contextmanager
def _sqlite(folder):
    with closing(sides.Database(unpack(folder))) as database:
        yield sides.Sqlite(database, folder)


@contextmanager
def _moto(_):
    with sides.moto() as side:
        for line in gzip.decompress((FIXTURES / "moto" / "items.jsonl.gz").read_bytes()).splitlines():
            table, item = json.loads(line)
            item |= {name: {"B": base64.b64decode(value["B"])} for name, value in item.items() if "B" in value}
            side.dynamodb.put_item(TableName=table, Item=item)
        yield side


@contextmanager
def opened(side, folder):
    """A world at the moment when the release stopped, with its messages still to be delivered."""
    with {"sqlite": _sqlite, "moto": _moto}[side](folder) as stores:
        world, left = World(stores), notes(side)
        world.clock.at, world.key = left["now"], left["keys"]["write"]
        world.inbox += [Message(**message) for message in left["messages"]]
        yield world


def as_released(now, released):
    """`now` without the fields that it has gained, so that it can be compared with `released`."""
    if isinstance(now, dict) and isinstance(released, dict):
        return {
            name: as_released(now[name], old) if name != "metadata" else now[name]
            for name, old in released.items()
            if name in now
        }
    if isinstance(now, list) and isinstance(released, list) and len(now) == len(released):
        return list(map(as_released, now, released))
    return now


def exported(send):
    """Every entry, by way of a function that posts to a route."""
    page = {"next": ""}
    while page["next"] is not None:
        page = exact(send("export", {"cursor": page["next"]}).text)
        yield from page["entries"]


def assert_same_entries(now, released, types=("item", "version", "gone", "correction", "record")):
    """In any order and on any pages."""
    now, released = ([entry for entry in entries if entry["type"] in types] for entries in (now, released))
    assert [old for old in released if not any(as_released(entry, old) == old for entry in now)] == []
    assert Counter(entry["type"] for entry in now) == Counter(entry["type"] for entry in released)


def assert_same_answers(send, side, *routes):
    asked = answers(side, *routes)
    for route, request, released in asked:
        if route != "export":
            # The release gave an ended fact as if it held.
            text = re.sub(r"; no longer so since [\d-]+", "", send(route, request).text)
            assert as_released(exact(text), released) == released, (route, request)
    if entries := [entry for route, _, page in asked if route == "export" for entry in page["entries"]]:
        assert_same_entries(exported(send), entries)
