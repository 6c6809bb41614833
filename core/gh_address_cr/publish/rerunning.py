"""Runs failed checks again: once for each run, however many of its jobs were named."""

from collections.abc import Sequence

import attrs

from gh_address_cr.ledger.events import Dropped, Finished
from gh_address_cr.model.checks import CheckRun
from gh_address_cr.model.forge import Check, Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.outgoing import Receipt, Write
from gh_address_cr.plugins.checks import FindsRuns, SendsReruns
from gh_address_cr.policy.reruns import UNSUPPORTED, Refusal, refusal
from gh_address_cr.publish.outbox import Held
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure, FailureKind

_HIDDEN = (FailureKind.NO_PERMISSION, FailureKind.NOT_FOUND)


def due_reruns(view: View) -> dict[str, Item]:
    return {item.id: item for item in view.items if item.check and item.standing is Standing.READY}


class RerunErrand:
    def __init__(self, session: Session, planner: object) -> None:
        self.published: list[str] = []
        self.held: list[Held] = []
        self._session = session
        self._planner = planner
        self._runs: dict[Check, CheckRun | None] = {}  # Of every failed check.
        self._sent: dict[Item, CheckRun] = {}  # With no receipt yet. Each run is as it was before.
        self._started: set[str] = set()  # Run ids.

    def plan(self, view: View) -> tuple[Sequence[Write], Sequence[str]]:
        wanted = due_reruns(view)
        in_doubt, self._sent = self._sent, {}
        provider, planner = self._session.provider, self._planner
        if not (isinstance(provider, FindsRuns) and isinstance(planner, SendsReruns)):
            self._refuse(list(wanted.values()), UNSUPPORTED)
            return (), ()
        try:
            if wanted:
                failed = [check for check in view.snapshot.checks.runs if check.failed]
                self._runs = dict(zip(failed, provider.find_runs(view.snapshot, failed), strict=True))
        except Failure as failure:
            if failure.kind not in _HIDDEN:
                raise
            why = f"{failure.message} The token needs permission to read and to start CI runs."
            self._refuse(list(wanted.values()), Refusal("RERUN_REFUSED", why, "forge"))
            return (), ()
        for item, before in in_doubt.items():
            if item.id not in wanted or _has_moved_on(self._run_of(wanted[item.id]), before):
                wanted.pop(item.id, None)
                self._finish(item, before)
        for item in wanted.values():
            if why_not := refusal(run := self._run_of(item)):
                self._refuse([item], why_not)
            elif run:
                self._sent[item] = run
        runs = list({run.id: run for run in self._sent.values()}.values())
        return planner.plan_reruns(runs) if runs else (), [run.key for run in runs]

    def settle(self, receipts: Sequence[Receipt]) -> None:
        for receipt in receipts:
            for item in [item for item, run in self._sent.items() if run.key == receipt.key]:
                run = self._sent.pop(item)
                if receipt.kind == "posted":
                    self._finish(item, run)
                else:
                    self._refuse([item], Refusal("RERUN_REFUSED", receipt.detail, "forge"))

    def as_written(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot in which all failed jobs of the runs that we started are pending, which saves a read."""
        again = {check for check, run in self._runs.items() if run and run.id in self._started}
        runs = (attrs.evolve(c, state="pending", outcome="") if c in again else c for c in snapshot.checks.runs)
        return attrs.evolve(snapshot, checks=attrs.evolve(snapshot.checks, runs=tuple(runs)))

    def _run_of(self, item: Item) -> CheckRun | None:
        return self._runs[item.check] if item.check else None

    def _finish(self, item: Item, run: CheckRun) -> None:
        self._started.add(run.id)
        self.published.append(item.id)
        self._session.ledger.record(Finished(item=item.id))

    def _refuse(self, items: Sequence[Item], why: Refusal) -> None:
        self.held += (Held(item, *why) for item in items)
        self._session.ledger.record(*(Dropped(item=item.id, reason=why.code) for item in items))


def _has_moved_on(now: CheckRun | None, before: CheckRun) -> bool:
    """Whether a write whose answer was lost has arrived, although the check still shows its failure."""
    return now is not None and (now.is_running or now.attempt > before.attempt)
