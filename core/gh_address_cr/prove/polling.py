"""Looks at one pull request again and again, as cheaply as its forge allows."""

import time

import attrs

from gh_address_cr.model.forge import Snapshot
from gh_address_cr.plugins.awaiting import Probes, RecallsChecks
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View

_WHOLE_READ_SECONDS = 120  # A probe may miss an edit.


class Poller:
    def __init__(self, session: Session) -> None:
        self.is_fresh = False  # The last look was a whole read.
        self._session = session
        self._read: Snapshot | None = None
        self._read_at = 0.0
        self._stamp: str | None = None
        self._earlier_checks: dict[str, tuple[str, ...]] = {}  # By head.

    def look(self, *, whole: bool = False) -> View:
        """The items now. If the forge shows no change they come from the last read, since time passes even so."""
        session, last = self._session, self._read
        session.ledger.catch_up()  # Before the forge is asked, as in any read.
        stamp = session.provider.probe(last) if last and not whole and isinstance(session.provider, Probes) else None
        is_recent = time.monotonic() - self._read_at < _WHOLE_READ_SECONDS
        if last and stamp and stamp == self._stamp and is_recent:
            self.is_fresh = False
            return self._with_earlier_checks(session.take(last))
        # Where the session needed the files last time, they come with this read.
        files = bool(last and session.snapshot and session.snapshot.files is not None)
        self._read = session.provider.read(session.target, files=files, rules=True)
        self._read_at, self._stamp, self.is_fresh = time.monotonic(), stamp, True
        return self._with_earlier_checks(session.take(self._read))

    def recall_checks(self, view: View) -> View:
        """*view*, with what the forge knows of the earlier head's checks. We may never have seen them."""
        snapshot, provider = view.snapshot, self._session.provider
        is_unasked = snapshot.change.head not in self._earlier_checks
        if snapshot.machines.is_new_head and is_unasked and isinstance(provider, RecallsChecks):
            self._earlier_checks[snapshot.change.head] = tuple(provider.earlier_checks(snapshot))
        return self._with_earlier_checks(view)

    def _with_earlier_checks(self, view: View) -> View:
        snapshot, machines = view.snapshot, view.snapshot.machines
        if not (machines.is_new_head and (earlier := self._earlier_checks.get(snapshot.change.head))):
            return view
        present = {check.name for check in (*snapshot.checks.runs, *(own.check for own in snapshot.checks.own))}
        machines = attrs.evolve(
            machines, checks_may_start=tuple(sorted({*machines.checks_may_start, *earlier} - present))
        )
        return attrs.evolve(view, snapshot=attrs.evolve(snapshot, machines=machines))
