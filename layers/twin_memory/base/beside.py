"""Using a second core while the model or NumPy leaves the interpreter free."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

_threads = ThreadPoolExecutor(max((os.cpu_count() or 1) - 1, 1))
"""No more than there are other cores, since one more would only take time from those that are waited for."""


@contextmanager
def beside(work: Callable[[], object]) -> Iterator[None]:
    """The work is done when the block ends: by another thread meanwhile or, if none was free, by this one."""
    started = _threads.submit(work)
    try:
        yield
    finally:
        work() if started.cancel() else started.result()
