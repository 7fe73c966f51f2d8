import ctypes
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from twin_memory.base.beside import beside


def is_done_meanwhile():
    done = threading.Event()
    with beside(done.set):
        return done.wait(30)


def test_work_is_done_while_the_block_runs():
    assert is_done_meanwhile()


def test_work_waits_for_no_busy_thread(monkeypatch):
    free, workers = threading.Event(), []
    with ThreadPoolExecutor(1) as threads:
        monkeypatch.setattr("twin_memory.base.beside._threads", threads)
        threads.submit(free.wait, 30)
        with beside(lambda: workers.append(threading.current_thread())):
            pass
        free.set()
    assert workers == [threading.current_thread()]


def test_its_failure_is_raised():
    with pytest.raises(ZeroDivisionError), beside(lambda: 1 / 0):
        pass


only_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a thread choose its cores")


@only_linux
def test_work_keeps_off_the_core_that_its_caller_is_on_just_then(monkeypatch):
    chosen, caller = [], threading.current_thread()
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2})
    monkeypatch.setattr(os, "sched_setaffinity", lambda _, cores: chosen.append((threading.current_thread(), cores)))
    monkeypatch.setattr(ctypes.pythonapi, "sched_getcpu", [0, 2].pop)
    for _ in range(2):
        assert is_done_meanwhile()
    assert [cores for thread, cores in chosen if thread is not caller] == [{0, 1}, {1, 2}]


@only_linux
@pytest.mark.parametrize("call", ["sched_getaffinity", "sched_setaffinity"])
def test_work_is_done_in_a_sandbox_that_refuses_a_choice_of_cores(monkeypatch, call):
    monkeypatch.setattr(os, call, Mock(side_effect=PermissionError))
    assert is_done_meanwhile()
