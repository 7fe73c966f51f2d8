"""The index's table of numbers: a row for each passage, held column by column."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]

NOBODY = 0
"""The row that is the neighbour of a thread's first and last passages. It is never live."""
PATH_BYTES = 48  # Enough to reach the thread's folder.

_COLUMNS: dict[str, Any] = {
    "live": np.bool_,
    "previous": np.intp,
    "next": np.intp,
    "moment": np.int64,
    "day": np.int32,
    "path": f"S{PATH_BYTES}",
    "length": np.int32,
    "chars": np.int32,
    "chars_with_heading": np.int32,
    "machine": np.bool_,
    "has_speaker": np.bool_,
    "voice": np.int64,
    "latin": np.bool_,
    "asks": np.bool_,
    "tells_time": np.bool_,
    "tells_of_change": np.bool_,
    "prefers": np.bool_,
    "foreign": np.bool_,
    "substance": np.float32,
    "norm": np.float32,
    "wording": np.int64,
}


class Columns:
    """`self[name]` is a column. A freed row is zeroed and used again."""

    def __init__(self) -> None:
        self._columns = {name: np.zeros(1, dtype) for name, dtype in _COLUMNS.items()}
        self._columns["vector"] = np.zeros((1, 0), np.int8)  # It takes the width of the first vectors.
        self._free: list[int] = []
        self.height = 1
        """The length of a column, free rows included."""

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: self.height]

    def reserve(self, rows: int) -> None:
        """Make room for so many rows in all, and a quarter more. Room takes no memory until it is written to."""
        if rows >= len(self._columns["live"]):
            for name, column in self._columns.items():
                grown = np.zeros((1 + rows + rows // 4, *column.shape[1:]), column.dtype)
                grown[: self.height] = self[name]
                self._columns[name] = grown

    def _take_rows(self, count: int) -> list[int]:
        rows = [self._free.pop() for _ in range(min(count, len(self._free)))]
        return [*rows, *self._new_rows(count - len(rows))]

    def _new_rows(self, count: int) -> range:
        self.reserve(self.height + count - 1)
        self.height += count
        return range(self.height - count, self.height)

    def _free_rows(self, rows: list[int]) -> None:
        for column in self._columns.values():
            column[rows] = np.zeros(1, column.dtype)
        self._free += rows

    def _vector_width(self, offered: int) -> int:
        if not self["vector"].shape[1] and offered:
            self._columns["vector"] = np.zeros((len(self._columns["live"]), offered), np.int8)
        return int(self["vector"].shape[1])

    def _pack_columns(self) -> dict[str, bytes]:
        return {name: self[name][NOBODY + 1 :].tobytes() for name in (*_COLUMNS, "vector")}

    def _attach_columns(self, sections: Mapping[str, memoryview]) -> range:
        """Gives the rows that they took."""
        rows = self._new_rows(len(sections["live"]))
        taken = slice(rows.start, rows.stop)
        for name, dtype in _COLUMNS.items():
            self[name][taken] = np.frombuffer(sections[name], dtype)
        for links in (self["previous"][taken], self["next"][taken]):
            links[links != NOBODY] += rows.start - 1
        width = len(sections["vector"]) // max(len(rows), 1)
        if self._vector_width(width) == width:
            self["vector"][taken] = np.frombuffer(sections["vector"], np.int8).reshape(len(rows), width)
        return rows
