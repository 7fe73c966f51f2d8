"""When a memory's segments are to be made again."""

from dataclasses import dataclass
from enum import IntEnum

from twin_memory.base.clock import HOUR, SECOND
from twin_memory.model.retries import RetrySchedule
from twin_memory.store.codec import Stored
from twin_memory.store.tables import Due, Lane

QUIET = 5 * SECOND
_WELL_WITHIN_THE_LOG = 6 * HOUR


class Urgency(IntEnum):
    NONE = 0
    TODAY = 1
    """Something changed, and the log will not tell what for ever."""
    SOON = 2
    """So much changed that a cold view feels it."""

    @classmethod
    def of(cls, unsealed: int, segment_passages: int) -> "Urgency":
        if not unsealed:
            return cls.NONE
        return cls.SOON if unsealed * 25 >= segment_passages else cls.TODAY


def too_small(passages: int, segment_passages: int) -> bool:
    return passages * 4 < segment_passages


@dataclass(frozen=True)
class Sealing(Stored):
    retry: RetrySchedule
    """Its `since` is when the work is wanted, which may be hours ahead."""
    changes: int
    """The head row's, when the sweep last looked."""

    @classmethod
    def new(cls, urgency: Urgency, now: int, changes: int) -> "Sealing":
        at = now + (QUIET if urgency is Urgency.SOON else _WELL_WITHIN_THE_LOG)
        return cls(RetrySchedule(at, at), changes)

    @property
    def due(self) -> Due:
        return Due(Lane.SEAL, self.retry.due)
