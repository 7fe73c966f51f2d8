"""Using a second core while the model or NumPy leaves the interpreter free."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

_threads = ThreadPoolExecutor(max((os.cpu_count() or 1) - 1, 1))
"""No more than there are other cores, since one more would only take time from those that are waited for."""
_THIS_THREAD = 0


@contextmanager
def beside(work: Callable[[], object]) -> Iterator[None]:
    """The work is done when the block ends: by another thread meanwhile or, if none was free, by this one."""
    started = _threads.submit(_on_cores, _other_cores(), work)
    try:
        yield
    finally:
        work() if started.cancel() else started.result()


def _other_cores() -> set[int]:
    """In a virtual machine, Linux often wakes a thread on the core that woke it, while another core is idle."""
    if sys.platform == "linux":
        with suppress(OSError):  # A sandbox may refuse.
            return os.sched_getaffinity(_THIS_THREAD) - {ctypes.pythonapi.sched_getcpu()}
    return set()


def _on_cores(cores: set[int], work: Callable[[], object]) -> None:
    if sys.platform == "linux" and cores:
        with suppress(OSError):
            os.sched_setaffinity(_THIS_THREAD, cores)
    work()
