"""`twin-memory serve`, as a real process."""

import os
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.server import Server, until


def refusal(result):
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
    return result.stderr


def test_a_first_start_prints_a_curl_that_works_and_acknowledged_items_survive_kill_9(tmp_path):
    with Server(tmp_path, keyed=False) as first:
        welcome = first.log.read_text()
        pasted = subprocess.run(["sh", "-c", welcome[welcome.index("export ") :]], capture_output=True, check=True)
        assert b'"pending":0' in pasted.stdout
        assert "TWIN_MEMORY_READER" in welcome
        first.key = welcome.partition("TWIN_MEMORY_API_KEY=")[2].split()[0]
        ids = [str(n) for n in range(200)]
        first.ask("alice", "add", items=[{"id": name, "text": f"lantern {name}"} for name in ids])
    with Server(tmp_path, keyed=False) as second:
        second.key = first.key
        assert "tm_" not in second.log.read_text()
        until(lambda: set(second.ask("alice", "status", ids=ids)["phases"].values()) == {"folded"})
        assert "Lisbon" in second.ask("alice", "search", query="Where is my home?")["known"][0]


def test_without_the_model_it_serves_by_words_and_says_so(tmp_path):
    with Server(tmp_path, TWIN_MEMORY_EMBEDDING_FOLDER=str(tmp_path / "none")) as server:
        server.ask("alice", "add", items=[{"text": "lantern"}], wait=True)
        answer = server.ask("alice", "search", query="lantern")
        assert (answer["found"], len(answer["notes"])) == (1, 1)
        assert "words alone" in server.log.read_text()
        server.process.terminate()
        assert server.process.wait(30) == 0


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_during_embedding_is_clean(tmp_path, stop):
    with Server(tmp_path) as server:
        ids = [str(n) for n in range(400)]
        server.ask("alice", "add", items=[{"id": name, "text": f"lantern {name} " * 40} for name in ids])
        until(lambda: server.ask("alice", "status", ids=ids[:1])["phases"]["0"] in ("landed", "folded"))
        server.process.send_signal(stop)
        assert server.process.wait(30) == 0


def test_a_folder_is_served_by_one_process(server):
    assert "already serving" in refusal(server.run("serve", "--port", "0"))


def test_a_port_in_use_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}: Address already in use" in refusal(
            Server(tmp_path, keyed=False).run("serve", "--port", port)
        )


def test_a_folder_that_cannot_be_made_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot use the data folder" in refusal(Server(tmp_path / "file", keyed=False).run("serve"))


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    server = Server(tmp_path)
    with closing(sqlite3.connect(server.data / "memory.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (server.data / "memory.sqlite").read_bytes()
    assert "format 99" in refusal(server.run("serve"))
    assert (server.data / "memory.sqlite").read_bytes() == before


@pytest.mark.parametrize(("name", "value"), [("READER", "gpt"), ("QUIET_SECONDS", "soon"), ("READER", "openai")])
def test_a_wrong_setting_is_named(tmp_path, name, value):
    line = refusal(Server(tmp_path, keyed=False, **{f"TWIN_MEMORY_{name}": value}).run("serve", "--port", "0"))
    assert ("TWIN_MEMORY_MODEL" if value == "openai" else f"TWIN_MEMORY_{name}") in line


def test_what_is_no_route_is_a_json_error(server):
    missing, wrong = server.http.post("/v1/memory/nope"), server.http.get("/v1/memory/add")
    assert (missing.status_code, wrong.status_code, wrong.headers["Allow"]) == (404, 405, "POST")
    assert [reply.json()["code"] for reply in (missing, wrong)] == ["no_route", "wrong_method"]
    assert all(reply.json()["detail"] and reply.headers["X-Request-Id"] for reply in (missing, wrong))


@pytest.mark.parametrize("path", ["/", "/console/"])
def test_the_addresses_that_people_try_lead_to_the_console(server, path):
    assert f"{server.url}/console" in server.log.read_text()
    reply = server.http.get(path, follow_redirects=True)
    assert (reply.status_code, reply.url.path) == (200, "/console")


def test_a_body_far_past_the_limit_gets_the_apis_own_413(server):
    headers = {"Authorization": f"Bearer {server.key}", "X-Twin-Account": "alice"}
    reply = server.http.post("/v1/memory/add", content=os.urandom(1000) * 8000, headers=headers)
    assert (reply.status_code, reply.json()) == (413, {"detail": "body over 1000000 bytes", "code": "too_large"})


def test_a_folder_of_segments_that_cannot_be_listed_stops_the_start_with_a_remedy(tmp_path):
    server = Server(tmp_path)
    (server.data / "segments").touch()
    assert "`segments` in the data folder" in refusal(server.run("serve", "--port", "0"))
