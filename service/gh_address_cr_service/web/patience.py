"""A page waits only so long for a forge."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from flask import g

from gh_address_cr.api import Failure, FailureKind, deadline

_PAGE_SECONDS = 7  # From the click. With the page that follows a form, the answer is there in ten.
_LEAST_SECONDS = 1


def seconds_left() -> float:
    return float(max(g.began + _PAGE_SECONDS - time.time(), _LEAST_SECONDS))


def from_forge[T](read: Callable[[], T]) -> T:
    """*read* must do nothing that matters, as it may end after the page has given up.

    It has a thread because a deadline does not cover a wait for a token that a hanging poll is fetching.
    """
    seconds = seconds_left()
    answer: Future[T] = Future()

    def run() -> None:
        try:
            with deadline(seconds + _LEAST_SECONDS):
                answer.set_result(read())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=run, name="forge-read", daemon=True).start()
    try:
        return answer.result(seconds)
    except TimeoutError:
        raise Failure("FORGE_TOO_SLOW", "The forge did not answer in time.", kind=FailureKind.TIMED_OUT) from None
