"""A segment's ids, which are looked up where they lie. A string and a dictionary entry for each would slow loading."""

import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from twin_memory.views.segment import Sections


def pack_names(section: str, names: Sequence[str]) -> dict[str, bytes]:
    """They must be ASCII, without spaces."""
    width = max(map(len, names), default=0) + 1
    table = sorted(_checksum(name) << 32 | position for position, name in enumerate(names))
    return {
        section: "".join(name.ljust(width) for name in names).encode(),
        f"{section}_bounds": f"{min(names, default='')} {max(names, default='')}".encode(),
        f"{section}_table": array("Q", table).tobytes(),
    }


class Names(Sequence[str]):
    def __init__(self, sections: Sections, section: str) -> None:
        self._text = str(sections[section], "ascii")
        self._table = array("Q", bytes(sections[f"{section}_table"]))
        """Sorted. The upper half of an entry is a name's checksum, and the lower its position."""
        self._width = len(self._text) // max(len(self._table), 1)
        self._least, self._greatest = str(sections[f"{section}_bounds"], "ascii").split(" ")

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, position: int) -> str:  # type: ignore[override]
        return self._text[position * self._width : (position + 1) * self._width].rstrip()

    def __iter__(self) -> Iterator[str]:
        return iter(self._text.split())

    def __contains__(self, name: object) -> bool:
        # For passage ids, which begin with their thread, the bounds alone rule out the other segments.
        return self._least <= str(name) <= self._greatest and self.find(name) is not None

    def index(self, name: object, *_: int) -> int:
        if (position := self.find(name)) is None:
            raise ValueError
        return position

    def find(self, name: object) -> int | None:
        table, first = self._table, _checksum(str(name)) << 32
        place = bisect_left(table, first)
        while place < len(table) and (position := table[place] - first) < 1 << 32:
            if self[position] == name:
                return position
            place += 1
        return None


def _checksum(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))
