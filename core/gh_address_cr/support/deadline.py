"""An overall time limit for a block, and the pauses between tries, which keep to it."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

_ends_at: ContextVar[float] = ContextVar("deadline", default=math.inf)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """End the block's requests, retries and waits after so many *seconds*, with the forge's own failure.

    It never extends an enclosing one. A thread has it if it runs in a copy of the caller's context.
    """
    token = _ends_at.set(min(_ends_at.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _ends_at.reset(token)


def time_left(most: float = math.inf) -> float:
    """The seconds until the deadline, but no more than *most*."""
    return max(min(_ends_at.get() - time.monotonic(), most), 0)


class Tries:
    """The *pauses*, in seconds, before each further try of something."""

    def __init__(self, pauses: Sequence[float]) -> None:
        self._pauses = pauses
        self._made = 0

    def again(self) -> bool:
        """Pause and say yes, or say no if the tries or the time have run out."""
        if self._made == len(self._pauses) or self._pauses[self._made] >= time_left():
            return False
        time.sleep(self._pauses[self._made])
        self._made += 1
        return True

    def start_over(self) -> None:
        """Allow all the tries again, as after progress."""
        self._made = 0
