"""Which rows of an index hold each key."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

_KEY = np.dtype([("hash", "<u8"), ("count", "<i4")])


def stable_hash(key: str) -> int:
    """The same in every process, unlike `hash`."""
    return int.from_bytes(blake2b(key.encode(errors="surrogatepass"), digest_size=8).digest()) >> 1


class _Packed(NamedTuple):
    """Keys in the order of their hashes, each with a run of `rows`. One key may come several times."""

    hashes: NDArray[np.uint64]
    starts: Rows
    counts: NDArray[np.int32]
    rows: NDArray[np.int32]

    @classmethod
    def joined(cls, parts: list["_Packed"]) -> "_Packed":
        offsets = np.cumsum([0, *(len(part.rows) for part in parts[:-1])])
        moved = (part._replace(starts=part.starts + offset) for part, offset in zip(parts, offsets, strict=True))
        hashes, starts, counts, rows = map(np.concatenate, zip(*moved, strict=True))
        order = np.argsort(hashes, kind="stable")
        return cls(hashes[order], starts[order], counts[order], rows)


class Postings:
    """What comes from segments stays packed, and a key's rows are taken out when it is first used."""

    def __init__(self) -> None:
        self._rows: defaultdict[str, array[int]] = defaultdict(partial(array, "i"))
        self._packed: list[_Packed] = []
        self._unpacked: set[str] = set()

    def __len__(self) -> int:
        """Keys that are still packed take little memory, and do not count."""
        return len(self._rows)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and len(self.held(key)) > 0

    def add(self, row: int, keys: Iterable[str]) -> None:
        for key in keys:
            self._rows[key].append(row)

    def prune(self, keys: Iterable[str], live: Mask) -> None:
        """Keep only live rows under these keys, and drop a key that is left with none."""
        for key in set(keys):
            rows = self.rows(key)
            if kept := rows[live[rows]].astype(np.intc).tobytes():
                self._rows[key] = array("i", kept)
            else:
                del self._rows[key]
                self._unpacked.discard(key)

    def held(self, key: str) -> Sequence[int]:
        """The rows that hold a key, each as often as it holds it."""
        self._unpack(key)
        return self._rows.get(key, ())

    def rows(self, key: str) -> Rows:
        """A copy of `held`, to index columns with."""
        return np.array(self.held(key), dtype=np.intp)

    def to_change(self, key: str) -> "array[int]":
        """The key's own list of rows, for a caller that keeps it in some order."""
        self._unpack(key)
        return self._rows[key]

    def count(self, keys: list[str]) -> tuple[Rows, Rows]:
        """The rows that hold any of these forms of one word, and how often each holds its commonest form."""
        if len(keys) == 1:
            rows = self.rows(keys[0])  # A row's repeats are next to each other.
            edges = np.ones(len(rows) + 1, np.bool_)
            np.not_equal(rows[1:], rows[:-1], out=edges[1:-1])
            [starts] = edges.nonzero()
            return rows.take(starts[:-1]), starts[1:] - starts[:-1]
        each = [np.bincount(self.rows(key)) for key in keys]
        counts = np.zeros(max(map(len, each)), np.intp)
        for found in each:
            np.maximum(counts[: len(found)], found, out=counts[: len(found)])
        return (rows := np.flatnonzero(counts)), counts[rows]

    def pack(self) -> tuple[bytes, bytes]:
        """The keys and their rows. Only for postings that were all added one by one."""
        held = sorted((stable_hash(key), rows) for key, rows in self._rows.items())
        keys = np.array([(hashed, len(rows)) for hashed, rows in held], _KEY)
        return keys.tobytes(), b"".join(rows.tobytes() for _, rows in held)

    def attach(self, keys: memoryview, rows: memoryview, shift: int) -> None:
        """Take in what `pack` gave, with `shift` added to each row."""
        found = np.frombuffer(keys, _KEY)
        counts = found["count"].copy()
        moved = np.frombuffer(rows, np.int32) + shift
        self._packed.append(_Packed(found["hash"].copy(), np.cumsum(counts) - counts, counts, moved))
        self._unpacked.clear()

    def _unpack(self, key: str) -> None:
        if not self._packed or key in self._unpacked:
            return
        if len(self._packed) > 1:
            self._packed = [_Packed.joined(self._packed)]
        # A search looks up dozens of keys, and for one key `bisect` and memory views are far quicker than NumPy.
        (hashes, starts, counts, rows), hashed = (each.data for each in self._packed[0]), stable_hash(key)
        runs = slice(first := bisect_left(hashes, hashed), bisect_right(hashes, hashed, first))
        own = [rows[start : start + count] for start, count in zip(starts[runs], counts[runs], strict=True) if count]
        if own:
            self._rows[key].frombytes(b"".join(own))
            self._packed[0].counts[runs] = 0
            self._unpacked.add(key)
