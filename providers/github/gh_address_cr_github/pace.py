"""Keeps to GitHub's limits. What is known of them is kept in the store, so that parallel commands share it."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from gh_address_cr.api import Context, Failure
from gh_address_cr_github import failures

LONGEST_WAIT = 120
FIRST_BACKOFF = 60
MOST_MUTATIONS = 10

_BURST = 4  # Write requests. One more is allowed each second.
_COMMENT_LIMITS = ((80, 60), (500, 3600))  # So many comments in so many seconds.


class Pace:
    def __init__(self, context: Context, host: str) -> None:
        self._store = context.store
        self._notify = context.notify
        self._host = host

    def hold(self, name: str, seconds: float) -> None:
        """Remember that GitHub wants no request of some kind for a while."""
        self._store.put(self._key(name), str(time.time() + seconds))

    def held_for(self, name: str) -> float:
        return max(float(self._store.get(self._key(name)) or 0) - time.time(), 0)

    def wait(self, seconds: float, *, opening: bool = False) -> None:
        """Sit out a short wait, and give up on a long one."""
        if seconds > LONGEST_WAIT:
            raise self.too_long(seconds, opening=opening)
        if seconds > 1:
            self._notify(f"Waiting {seconds:.0f} s for the rate limit of {self._host}.")
        if seconds > 0:
            time.sleep(seconds)

    def too_long(self, seconds: float, *, opening: bool = False, reason: str = "") -> Failure:
        when = datetime.fromtimestamp(time.time() + seconds + 1, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        failure = failures.LIMIT.failure(
            f"The rate limit of {self._host} is reached{reason}.",
            f"Progress is kept. Run the command again at {when}, in about {max(round(seconds / 60), 1)} min.",
            opening=opening,
        )
        failure.details["retry_at"] = when
        return failure

    @contextmanager
    def turn(self, account: str, comments: int) -> Iterator[None]:
        """Wait until *account* may send a write that makes so many *comments*. Other writers wait for the block."""
        key = self._key(f"writes/{account}")
        with self._store.lock(key):
            refilled_at, stamps = json.loads(self._store.get(key) or "[0, []]")
            now = time.time()
            # Times in the future mean that the clock was set back.
            refilled_at = min(refilled_at, now + _BURST)
            stamps = [min(stamp, now) for stamp in stamps if stamp > now - _COMMENT_LIMITS[-1][1]]
            waits = [refilled_at - (_BURST - 1) - now]
            if comments:
                waits += [self.held_for(f"comments/{account}"), *_comment_waits(stamps, comments, now)]
            self.wait(max(waits))
            refilled_at = max(refilled_at, time.time()) + 1

            def record() -> None:
                self._store.put(key, json.dumps([refilled_at, stamps + [time.time()] * comments]))

            record()  # Now, in case we are killed, and again afterwards: GitHub may count from as late as that.
            try:
                yield
            finally:
                if comments:
                    record()

    def stop_commenting(self, account: str, *, progressed: bool) -> Failure:
        """After "submitted too quickly", which names no time. The pause doubles while nothing gets through."""
        key = self._key(f"pause/{account}")
        pause, ended = json.loads(self._store.get(key) or "[0, 0]")
        is_repeat = not progressed and time.time() < ended + 5 * FIRST_BACKOFF
        pause = min(2 * pause, 3600) if is_repeat else FIRST_BACKOFF
        self._store.put(key, json.dumps([pause, time.time() + pause]))
        self.hold(f"comments/{account}", pause)
        return self.too_long(pause, reason=": a comment was submitted too quickly")

    def _key(self, name: str) -> str:
        return f"github/{self._host}/{name}".lower()


def _comment_waits(stamps: list[float], comments: int, now: float) -> Iterator[float]:
    for most, seconds in _COMMENT_LIMITS:
        if (excess := len(stamps) + min(comments, most) - most) > 0:
            yield stamps[excess - 1] + seconds - now
