"""Keeps to a forge's limits. What is known of them is kept in the store, so that parallel commands share it."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from threading import Lock
from typing import NamedTuple
lazy from email.utils import parsedate_to_datetime

from gh_address_cr.forge.causes import Cause
from gh_address_cr.support.deadline import time_left
from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.plugins.context import Context

LONGEST_WAIT = 120  # Seconds that a command sits out.
LONGEST_HOLD = 3900  # Seconds that are believed. No forge's budget lasts over an hour.

_MINUTE = 60


class RateRules(NamedTuple):
    """A forge's numbers, for one account."""

    write_seconds: float = 0  # Between write requests, once the burst is spent.
    burst: int = 1  # Writes that may go out without a pause.
    comments: tuple[tuple[int, int], ...] = ()  # At most so many in so many seconds.
    backoff: float | None = _MINUTE  # The first wait for a limit that names none. None ends the command.
    is_serial: bool = True  # Writes go one at a time. If not, a comment counts from when it is sent.


class Limit(NamedTuple):
    """A refusal for going too fast."""

    seconds: float | None = None  # None if the forge did not say how long to wait.
    budget: str = "all"  # What is spent: "all", new "comments", or what the client's `budget_of` names.
    is_partial: bool = False  # A part of the write may have got through.

    @classmethod
    def announced(cls, headers: Mapping[str, str], budget: str = "all") -> Limit | None:
        """What `Retry-After` says, or else the `RateLimit` headers of *budget*, with or without `X-`."""
        if (seconds := _retry_after(headers.get("retry-after", "").strip())) is not None:
            return cls(seconds)
        for prefix in ("x-ratelimit", "ratelimit"):
            if headers.get(f"{prefix}-remaining") == "0":
                reset = _number(headers.get(f"{prefix}-reset", ""))
                return cls() if reset is None else cls(max(reset - time.time(), 0) + 1, budget)
        return None


class Pace:
    def __init__(self, context: Context, forge: str, host: str, rules: RateRules, cause: Cause) -> None:
        self.rules = rules
        self._store = context.store
        self._notify = context.notify
        self._prefix = f"{forge}/{host}"
        self._host = host
        self._cause = cause
        self._threads = Lock()  # Quicker to hand over than the store's.

    def hold(self, name: str, seconds: float) -> None:
        """Remember that the forge wants no request of some kind for a while."""
        self._store.put(self._key(name), str(time.time() + seconds))

    def held_for(self, name: str) -> float:
        seconds = float(self._store.get(self._key(name)) or 0) - time.time()
        return seconds if 0 < seconds <= LONGEST_HOLD else 0  # A wrong clock or an older release stored a longer one.

    def wait(self, seconds: float, *, opening: bool = False) -> None:
        """Sit out a short wait, and give up on a long one."""
        if seconds > time_left(LONGEST_WAIT):
            raise self.too_long(seconds, opening=opening)
        if seconds > 1:
            self._notify(f"Waiting {seconds:.0f} s for the rate limit of {self._host}.")
        if seconds > 0:
            time.sleep(seconds)

    def too_long(self, seconds: float = _MINUTE, *, opening: bool = False, reason: str = "") -> Failure:
        when = datetime.fromtimestamp(time.time() + seconds + 1, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return self._cause.failure(
            f"The rate limit of {self._host} is reached{reason}.",
            f"Progress is kept. Run the command again at {when}, in about {max(round(seconds / 60), 1)} min.",
            opening=opening,
        ).but(details={"retry_at": when})

    @contextmanager
    def turn(self, account: str, comments: int) -> Iterator[None]:
        """Wait until *account* may send a write that makes so many *comments*. Serial writers wait for the block."""
        key, rules = self._key(f"writes/{account}"), self.rules
        remembered = max((seconds for _, seconds in rules.comments), default=0)
        with self._threads, self._store.lock(key):
            refilled_at, stamps = json.loads(self._store.get(key) or "[0, []]")
            now = time.time()
            # Times in the future mean that the clock was set back.
            refilled_at = min(refilled_at, now + rules.burst * rules.write_seconds)
            stamps = [min(stamp, now) for stamp in stamps if stamp > now - remembered]
            waits = [refilled_at - (rules.burst - 1) * rules.write_seconds - now]
            if comments:
                waits += [self.held_for(f"comments/{account}"), *self._comment_waits(stamps, comments, now)]
            self.wait(max(waits))
            refilled_at = max(refilled_at, time.time()) + rules.write_seconds

            def record() -> None:
                self._store.put(key, json.dumps([refilled_at, stamps + [time.time()] * comments]))

            record()  # Now, in case we are killed, and again afterwards: the forge may count from as late as that.
            if rules.is_serial:
                try:
                    yield
                finally:
                    if comments:
                        record()
        if not rules.is_serial:
            yield

    def stop_commenting(self, account: str, *, progressed: bool) -> Failure:
        """After a limit on comments that names no time. The pause doubles while nothing gets through."""
        key = self._key(f"pause/{account}")
        pause, ended = json.loads(self._store.get(key) or "[0, 0]")
        is_repeat = not progressed and time.time() < ended + 5 * _MINUTE
        pause = min(2 * pause, 60 * _MINUTE) if is_repeat else _MINUTE
        self._store.put(key, json.dumps([pause, time.time() + pause]))
        self.hold(f"comments/{account}", pause)
        return self.too_long(pause, reason=": a comment was submitted too quickly")

    def _comment_waits(self, stamps: list[float], comments: int, now: float) -> Iterator[float]:
        for most, seconds in self.rules.comments:
            if (excess := len(stamps) + min(comments, most) - most) > 0:
                yield stamps[excess - 1] + seconds - now

    def _key(self, name: str) -> str:
        return f"{self._prefix}/{name}".lower()


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text) else None


def _retry_after(text: str) -> float | None:
    """It is a number of seconds, or a date."""
    if (seconds := _number(text)) is not None:
        return seconds
    try:
        return max(parsedate_to_datetime(text).timestamp() - time.time(), 0)
    except ValueError, OverflowError:
        return None
