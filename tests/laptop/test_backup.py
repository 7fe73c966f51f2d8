"""`twin-memory backup`."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.laptop.test_operating import run
from tests.server import Server, holds, until
from twin_memory_cli.terminal import Stop


def test_a_backup_of_a_busy_server_serves_all_that_was_acknowledged_before_it(tmp_path):
    (tmp_path / "copy").mkdir()
    words_only = {"TWIN_MEMORY_EMBEDDING_FOLDER": str(tmp_path)}
    copy, acknowledged, stop = Server(tmp_path / "copy", keyed=False, **words_only), [], threading.Event()
    with Server(tmp_path, **words_only) as server, ThreadPoolExecutor() as pool:

        def keep_adding():
            while not stop.wait(0.02):
                acknowledged.append(server.ask("alice", "add", items=[{"text": "parrot"}])["items"][0]["id"])

        server.ask("alice", "add", items=[{"id": "gone", "text": "zqforgotten"}], wait=True)
        server.ask("alice", "forget", items=["gone"])
        adding = pool.submit(keep_adding)
        try:
            until(lambda: len(acknowledged) >= 10)
            before, made = acknowledged[:200], server.run("backup", copy.data)
        finally:
            stop.set()
        adding.result()
    assert made.returncode == 0, made.stderr
    [file] = copy.data.iterdir()
    assert (copy.data.stat().st_mode & 0o777, file.stat().st_mode & 0o777) == (0o700, 0o600)
    assert b"zqforgotten" not in file.read_bytes()
    copy.key = server.key
    with copy:
        until(lambda: len(copy.ask("alice", "items", ids=before, limit=200)["items"]) == len(before))


def test_a_backup_put_in_place_of_the_data_file_leaves_no_later_words_in_segments(tmp_path):
    server = Server(tmp_path, TWIN_MEMORY_EMBEDDING_FOLDER=str(tmp_path), TWIN_MEMORY_SEGMENT_PASSAGES="1")

    def in_segments(word):
        return holds(server.data, word, ["segments/*"])

    def seal(account, word):
        server.ask(account, "add", items=[{"text": word}], wait=True)
        until(lambda: in_segments(word))

    with server:
        seal("alice", "zqearlier")
        assert server.run("backup", tmp_path / "copy").returncode == 0
        seal("bob", "zqlater")
    for file in server.data.glob("memory.sqlite*"):
        file.unlink()
    shutil.copy(tmp_path / "copy/memory.sqlite", server.data)
    with server:
        assert (in_segments("zqearlier"), in_segments("zqlater")) == (True, False)
    shutil.rmtree(server.data / "segments")  # Now it is as the backup is.
    with server:
        assert server.ask("alice", "search", query="zqearlier")["found"] == 1
        until(lambda: in_segments("zqearlier"))


@pytest.mark.parametrize(
    ("to", "message"), [("data", "already holds data"), ("stale", "already holds data"), ("file", "File exists")]
)
def test_a_backup_overwrites_nothing(tmp_path, to, message):
    data = ("--data", str(tmp_path / "data"))
    run("keys", "create", *data)
    (tmp_path / "stale").mkdir()
    kept = [tmp_path / "file", tmp_path / "stale/memory.sqlite-wal"]
    for file in kept:
        file.write_text("mine")
    with pytest.raises(Stop, match=message):
        run("backup", str(tmp_path / to), *data)
    assert [file.read_text() for file in kept] == ["mine", "mine"]
    assert len(run("keys", "list", *data).splitlines()) == 1


def test_a_mistyped_data_folder_gives_no_empty_backup(tmp_path):
    with pytest.raises(Stop, match="there is no data in"):
        run("backup", str(tmp_path / "copy"), "--data", str(tmp_path / "typo"))
    assert not any(tmp_path.iterdir())
