"""What one invocation spent its time on. It feeds traces and the efficiency report, and holds no text."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MOST_KEPT = 1000  # A service is one invocation that never ends.


class Operation:
    """One request or subprocess. Times are nanoseconds since the epoch."""

    def __init__(self, category: str) -> None:
        self.category = category
        self.attempts = 1
        self.succeeded = True
        self.started = self.ended = time.time_ns()


class Activity:
    def __init__(self) -> None:
        self.started = time.time_ns()
        self.operations: deque[Operation] = deque(maxlen=_MOST_KEPT)
        self.phases: deque[tuple[str, int]] = deque(maxlen=_MOST_KEPT)


_current: ContextVar[Activity | None] = ContextVar("activity", default=None)


@contextmanager
def recording() -> Iterator[Activity]:
    token = _current.set(activity := Activity())
    try:
        yield activity
    finally:
        _current.reset(token)
        if enclosing := _current.get():
            enclosing.operations += activity.operations
            enclosing.phases += activity.phases


@contextmanager
def operation(category: str) -> Iterator[Operation]:
    """Time a request or subprocess. *category* is a fixed word, such as `forge.read`, never data."""
    timed = Operation(category)
    try:
        yield timed
    except BaseException:
        timed.succeeded = False
        raise
    finally:
        timed.ended = time.time_ns()
        if activity := _current.get():
            activity.operations.append(timed)


def phase(name: str) -> None:
    if activity := _current.get():
        activity.phases.append((name, time.time_ns()))
