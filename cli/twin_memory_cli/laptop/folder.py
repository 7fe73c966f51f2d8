"""The data folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from twin_memory.adapters.sqlite.database import Database
from twin_memory.adapters.sqlite.objects import FileObjects
from twin_memory.adapters.sqlite.queues import SqliteQueues
from twin_memory.adapters.sqlite.tables import SqliteTables
from twin_memory.base.clock import Clock
from twin_memory.base.errors import Refusal
from twin_memory.store.format import NewerFormat
from twin_memory_cli.laptop.reserve import Reserve
from twin_memory_cli.terminal import Stop
from twin_memory_cli.whole_file import whole_file

_FILE = "memory.sqlite"


class Folder:
    def __init__(self, path: Path, clock: Clock, *, create: bool) -> None:
        self.path = path.expanduser()
        self._file = file = self.path / _FILE
        self._reserve, self._last_size = Reserve(file), 0
        try:
            if not create and not file.exists():
                raise Stop(f"there is no data in {self.path}; name the folder with --data")
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.database = Database(file, self._reserve.spend)
        except OSError as error:
            raise Stop(f"cannot use the data folder {self.path}: {error.strerror}") from error
        except (sqlite3.Error, NewerFormat, Refusal) as error:
            raise Stop(f"cannot use the data folder {self.path}: {error}") from error
        self.tables = SqliteTables(self.database)
        self.queues = SqliteQueues(self.database, clock)
        self.objects = FileObjects(self.database, self.path / "segments")

    def inspect(self) -> None:
        """Notice a full disk or a spoiled file before a request does, and notice that there is room again."""
        try:
            size = self._file.stat().st_size
            self.database.full = not self._reserve.refill()
        except FileNotFoundError:
            self.database.found_damage()
        self.database.reread()
        # Once it has written, SQLite takes the length from its log. Only a VACUUM makes a sound file shorter.
        if size < self._last_size and size < self.database.size():
            self.database.found_damage()
        self._last_size = size

    def copy_to(self, path: Path) -> None:
        self.database.verify()
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A write-ahead log that was left there would be applied to the copy.
            if any(path.glob(f"{_FILE}*")):
                raise Stop(f"{path} already holds data; name a new folder")
            with whole_file(path / _FILE) as partial:
                self.database.copy_to(partial)
        except OSError as error:
            raise Stop(f"cannot copy to the folder {path}: {error.strerror}") from error
        except sqlite3.Error as error:
            raise Stop(f"cannot copy to the folder {path}: {error}") from error

    @contextmanager
    def served(self) -> Iterator[None]:
        """Only one server may work on the folder. Other commands may open it meanwhile."""
        try:
            lock = FileLock(self.path / "serve.lock").acquire(blocking=False)
        except Timeout:
            raise Stop(f"another twin-memory is already serving {self.path}") from None
        with lock:
            yield
