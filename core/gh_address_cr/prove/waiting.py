"""Waits until the move is ours, or until nothing is left to wait for. It holds no lock."""

import math
import time
from collections.abc import Collection

import attrs

from gh_address_cr.model.forge import Change, Snapshot
from gh_address_cr.model.items import Item
from gh_address_cr.model.reasons import Move, Reason
from gh_address_cr.policy.selection import Selection
from gh_address_cr.policy.verdict import Blocker
from gh_address_cr.policy.waiting import Ending, Outlook, WaitRequest, outlook, pauses
from gh_address_cr.prove.polling import Poller
from gh_address_cr.session.listing import Listing, Ruler, list_from
from gh_address_cr.session.recording import use_case
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.children import stop_if_cancelled
from gh_address_cr.support.deadline import deadline
from gh_address_cr.support.errors import WAITING, Failure, FailureKind, bad_input
from gh_address_cr.support.git import Checkout

_PASSING = (
    FailureKind.UNREACHABLE,
    FailureKind.UNAVAILABLE,
    FailureKind.RATE_LIMITED,
    FailureKind.BUSY,
    FailureKind.TIMED_OUT,
)
_LAG_SECONDS = 30  # How long a forge may take to show a push.
_LAST_LOOK_SECONDS = 15  # For a look that begins as the time runs out.
_NAP_SECONDS = 0.2


@attrs.frozen(kw_only=True)
class Waited:
    """How a wait ended, and what came meanwhile."""

    request: WaitRequest
    ending: Ending
    listing: Listing  # What is new, as of the last look that succeeded.
    awaited: tuple[Blocker, ...] = ()  # What has not come yet.
    fault: Failure | None = None  # Why the very last look failed.

    @property
    def view(self) -> View:
        return self.listing.view

    @property
    def new(self) -> tuple[Item, ...]:
        """These now count as shown."""
        return self.listing.items


@use_case("wait")
def wait(session: Session, request: WaitRequest | None = None, ruler: Ruler | None = None) -> Waited:
    """Poll until there is something for us or nothing to wait for. `cancelled_when` ends it early."""
    request = request or WaitRequest()
    if not 0 <= request.timeout < math.inf:
        raise bad_input("INVALID_ARGUMENTS", f"The timeout is {request.timeout}.", "Give 0 or more seconds.")
    watch, ends_at, said = _Watch(session, request), time.monotonic() + request.timeout, ""
    for pause in pauses():
        with deadline(max(ends_at - time.monotonic(), 0) + _LAST_LOOK_SECONDS):
            watch.look()
        if watch.has_ended or (left := ends_at - time.monotonic()) <= 0:
            break
        if said != (said := watch.progress):
            session.app.context.notify(said)
        _sleep(min(pause, left))
    return watch.result(ruler)


class _Watch:
    def __init__(self, session: Session, request: WaitRequest) -> None:
        self._session = session
        self._request = request
        self._poller = Poller(session)
        self._began_at = time.monotonic()
        self._view: View | None = None
        self._outlook = Outlook(None)
        self._fault: Failure | None = None
        self._at_first: Collection[str] | None = None

    @property
    def has_ended(self) -> bool:
        return self._outlook.ending is not None

    @property
    def progress(self) -> str:
        if self._fault:
            return f"Trying again: {self._fault.message}"
        first, *rest = self._outlook.awaited
        return f"Waiting: {first}" + (f" {len(rest)} more are awaited." if rest else "")

    def look(self) -> None:
        try:
            view = self._poller.look()
            if self._judge(view).ending and not self._poller.is_fresh:
                view = self._poller.look(whole=True)
            if self._judge(view).ending is Ending.CLEAR and not self._request.ignore_checks:
                view = self._poller.recall_checks(view)
        except Failure as failure:
            if failure.kind not in _PASSING:
                raise
            self._fault = failure
        else:
            self._outlook = self._judge(view)
            if self._outlook.ending and (doubt := self._doubt(view.snapshot)):
                self._outlook = Outlook(None, (Blocker((Reason.MERGE_STATE_UNKNOWN,), doubt, move=Move.MACHINE),))
            self._view, self._fault = view, None

    def result(self, ruler: Ruler | None) -> Waited:
        if not (view := self._view):
            assert self._fault
            raise self._fault.but(exit_code=WAITING, status="WAITING") from self._fault
        selection = Selection(new=True, ignore_checks=self._request.ignore_checks)
        return Waited(
            request=self._request,
            ending=self._outlook.ending or Ending.TIMED_OUT,
            listing=list_from(self._session, view, selection, ruler),
            awaited=self._outlook.awaited,
            fault=self._fault,
        )

    def _doubt(self, snapshot: Snapshot) -> str | None:
        """Why this read may be too early, or too unlucky, to end the wait."""
        if snapshot.change.state != "open":
            return None
        if snapshot.checks.unreadable and self._view and not self._view.snapshot.checks.unreadable:
            return "The checks could not be read this time."
        checkout = self._session.app.context.checkout
        if (
            checkout
            and time.monotonic() - self._began_at < _LAG_SECONDS
            and _has_pushed_past(checkout, snapshot.change)
        ):
            return "The forge does not show the latest push yet."
        return None

    def _judge(self, view: View) -> Outlook:
        if self._at_first is None:
            self._at_first = set(view.by_id)
        return outlook(view.items, view.snapshot, view.state, self._request, self._at_first)


def _has_pushed_past(checkout: Checkout, change: Change) -> bool:
    """Whether git knows of a remote on which the branch has gone on from the head."""
    if not (change.head and change.target.repository.host):
        return False
    pushed = f"refs/remotes/*/{change.head_ref}"
    tips = checkout.query("for-each-ref", "--format=%(objectname)", f"--contains={change.head}", pushed) or ""
    return bool(set(tips.split()) - {change.head})


def _sleep(seconds: float) -> None:
    wakes_at = time.monotonic() + seconds
    while (left := wakes_at - time.monotonic()) > 0:
        stop_if_cancelled()
        time.sleep(min(left, _NAP_SECONDS))
