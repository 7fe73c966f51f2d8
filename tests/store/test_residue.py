"""Deleted text must leave the SQLite file, wherever page splits and merges had put it."""

import random
import re

from twin_memory.adapters.sqlite import tables as sqlite_tables
from twin_memory.adapters.sqlite.database import _SCHEMA, Database
from twin_memory.store import codec
from twin_memory.store.tables import Delete, Key, Put, Table


def write_rows(database, changes):
    keyed = ((Key(Table.ITEMS, "p", name), data) for name, data in changes.items())
    sqlite_tables.SqliteTables(database).commit(
        [Put(codec.row(key, data)) if data else Delete(key) for key, data in keyed]
    )


def in_files(folder):
    return b"".join(path.read_bytes() for path in folder.glob("memory.sqlite*"))


def left_behind(folder):
    """Churn values of many sizes, and give the deleted ones whose text is still in the folder."""
    database, chance, live = Database(folder / "memory.sqlite"), random.Random(1), {}
    database.query("PRAGMA synchronous = OFF")
    for turn in range(120):
        writes = {}
        for n in range(turn * 100, turn * 100 + 100):
            key = str(chance.randrange(3000))
            if chance.random() < 0.45:
                writes[key] = None
                live.pop(key, None)
            else:
                live[key] = b"<%d>" % n
                writes[key] = live[key] * chance.choice([1, 3, 10, 30, 100])
        write_rows(database, writes)
    database.scrub()
    seen = set(re.findall(rb"<\d+>", in_files(folder)))
    database.close()
    assert len(seen) > len(live) * 0.9
    return seen - set(live.values())


def test_no_deleted_text_stays_in_the_file(tmp_path):
    assert left_behind(tmp_path) == set()


def test_secure_delete_alone_would_not_do(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_tables, "PADDING_BYTES", 0)
    monkeypatch.setattr(
        "twin_memory.adapters.sqlite.database._SCHEMA", _SCHEMA.replace("page_size = 512", "page_size = 4096")
    )
    assert left_behind(tmp_path)


def test_a_scrub_says_when_another_reader_is_in_its_way(tmp_path):
    database, other = Database(tmp_path / "memory.sqlite"), Database(tmp_path / "memory.sqlite")
    other.query("BEGIN")
    other.query("SELECT count(*) FROM rows")
    sqlite_tables.SqliteTables(database).commit([Put(codec.row(Key(Table.ITEMS, "p", "n")))])
    assert not database.scrub()
    other.query("COMMIT")
    assert database.scrub()
