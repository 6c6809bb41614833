"""Tells open pages, by server-sent events, that the lanes have changed."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from flask import Blueprint, Response, current_app, g, request

from gh_address_cr.api import Failure
from gh_address_cr_service.lanes.people import signed_in
from gh_address_cr_service.lanes.records import revision
from gh_address_cr_service.service import Service

blueprint = Blueprint("live", __name__)

MOST_STREAMS = 200
_LOOK_SECONDS = 0.2
_HEARTBEAT_SECONDS = 15
_turn = threading.Lock()


class Changes:
    """A report may come from any process, so one thread follows the database for all the streams."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._revision = revision(service)
        self._moved = threading.Condition()
        self._places = threading.Semaphore(MOST_STREAMS)
        threading.Thread(target=self._follow, name="changes", daemon=True).start()

    def stream(self, cookie: str, is_gone: Callable[[], bool]) -> Iterator[str]:
        """The first event gives the present revision, so a page that was away catches up."""
        if not self._places.acquire(blocking=False):
            yield "retry: 30000\n\n"
            return
        try:
            yield "retry: 2000\n\n"
            sent = None
            while not is_gone() and signed_in(self._service, cookie):
                latest = self._revision
                yield ": heartbeat\n\n" if latest == sent else f"data: {latest}\n\n"
                self._wait(sent := latest, is_gone)
        finally:
            self._places.release()

    def _wait(self, known: int, is_gone: Callable[[], bool]) -> None:
        with self._moved:
            for _ in range(_HEARTBEAT_SECONDS):
                if self._moved.wait_for(lambda: self._revision != known, 1) or is_gone():
                    return

    def _follow(self) -> None:
        while True:
            time.sleep(_LOOK_SECONDS)
            with suppress(Failure):  # The database may be back soon.
                if (latest := revision(self._service)) != self._revision:
                    with self._moved:
                        self._revision = latest
                        self._moved.notify_all()


@blueprint.before_app_request
def take_turns() -> None:
    """Pages that catch up do so one at a time, so a person's own request never waits behind them all."""
    if "Live-Update" in request.headers:
        g.has_turn = _turn.acquire()


@blueprint.teardown_app_request
def end_turn(error: BaseException | None) -> None:
    if g.pop("has_turn", False):
        _turn.release()


@blueprint.get("/events")
def events() -> Response:
    stream = current_app.config["CHANGES"].stream(g.cookie, request.environ["waitress.client_disconnected"])
    return Response(stream, mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})
