"""A coordinator's loop over leases. A dispatch is a lease with a delivery token."""

from collections.abc import Iterator
from datetime import datetime

import attrs

from gh_address_cr.agents import leasing, responses
from gh_address_cr.agents.settling import Terms
from gh_address_cr.ledger.claims import Leased, Orchestrated
from gh_address_cr.model.items import Standing
from gh_address_cr.model.leases import Lease, Orchestration
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import Demands
from gh_address_cr.prove.gating import judge
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure, FailureKind

# These are wrong in the response itself, so a worker may correct them.
_PAYLOAD_FAULTS = (FailureKind.BAD_INPUT, FailureKind.NOT_ACCEPTED, FailureKind.STALE, FailureKind.LEASED)


def current(session: Session) -> Orchestration:
    if run := session.ledger.state.claims.orchestration:
        return run
    start = command(session.target, "agent orchestrate start")
    raise Failure("ORCHESTRATION_NOT_STARTED", f"No run has been started on {session.target}.", command=start)


def begin(session: Session, run: Orchestration, now: datetime) -> int:
    """Make *run* the current one, and count the queue. Dispatches that are out stay out."""
    with session.exclusive():
        view = session.read()
        earlier = view.state.claims.orchestration
        if earlier and earlier.finished and not any(item.blocks for item in view.items):
            raise _locked(earlier)
        session.ledger.record(Orchestrated(run=attrs.evolve(run, finished=False)))
        return len(leasing.queue(view, now))


def dispatches(view: View, now: datetime) -> list[Lease]:
    return [lease for lease in leasing.at_work(view, now) if lease.delivery]


def dispatch(session: Session, role: str, now: datetime) -> tuple[View, Lease | None]:
    """Lease the next item to a new worker. None says that no work is left. Its packet is a listing of the item."""
    if (run := current(session)).finished:
        raise _locked(run)
    with leasing.desk(session, leasing.new_id("worker"), role, now) as desk:
        view = desk.view
        if len(dispatches(view, now)) >= run.max_concurrency:
            raise _waiting("MAX_CONCURRENCY_REACHED", f"{run.max_concurrency} dispatches are out already.")
        try:
            lease = attrs.evolve(desk.next().lease, delivery=leasing.new_id("delivery"))
        except Failure as failure:
            if failure.kind is FailureKind.NOT_ACCEPTED:  # It awaits triage.
                raise _waiting(failure.code, str(failure)) from failure
            if leasing.at_work(view, now):
                raise _waiting(
                    "WAITING_FOR_LEASES", "What is left is leased, or shares lines with a lease."
                ) from failure
            return view, None
        session.ledger.record(Leased(leases=(lease,)))
    return session.show(view, [view.by_id[lease.item]]), lease


def deliver(session: Session, name: str, token: str, file: str, now: datetime) -> None:
    """Accept a worker's response to its dispatch."""
    run = current(session)
    with session.exclusive():
        lease = session.ledger.state.claims.holder(session.view().id_of(name), now)
        if not lease or not lease.delivery or lease.delivery != token:
            raise Failure("STALE_REQUEST_CONTEXT", f"{name} is not dispatched under this token.", "Take a new step.")
        try:
            response = responses.read_response(file)
            if response.lease_id != lease.id:
                raise Failure("STALE_LEASE", f"The dispatch has the lease {lease.id}.", kind=FailureKind.STALE)
            responses.submit(session, response, Terms(now=now))
        except Failure as failure:
            if failure.kind not in _PAYLOAD_FAULTS:
                raise
            raise _refused(session, lease, run, failure) from failure


def finish(session: Session, now: datetime) -> None:
    """End the run, if nobody is at work and the final gate would pass."""
    run = current(session)
    with session.exclusive():
        result = judge(session, Demands())
        if leases := leasing.at_work(result.view, now):
            message = f"These are still leased: {', '.join(lease.item for lease in leases)}."
            raise Failure("ACTIVE_LEASES_EXIST", message, "Submit their responses, or wait until they expire.")
        if not result.passed:
            message = " ".join(map(str, result.verdict.blockers))
            raise Failure("GATE_FAILED", message, command=result.verdict.blockers[0].command)
        session.ledger.record(Orchestrated(run=attrs.evolve(run, finished=True)))


def plan(view: View, now: datetime) -> Iterator[tuple[str | None, str]]:
    """The commands that would finish the work, each with its item."""
    waiting = leasing.queue(view, now)
    for item in waiting:
        if item.id not in view.state.claims.classified:
            yield item.id, "agent classify"
        yield from ((item.id, "agent next"), (item.id, "agent submit"))
    leased = leasing.at_work(view, now)
    yield from ((lease.item, "agent submit") for lease in leased)
    if leased or any(item.comments for item in waiting) or any(i.standing is Standing.READY for i in view.items):
        yield None, "agent publish"
    yield None, "final-gate"


def _refused(session: Session, lease: Lease, run: Orchestration, failure: Failure) -> Failure:
    """The lease stays, so that the item is not handed out again and a corrected response still goes through."""
    refusals = lease.refusals + 1
    with session.ledger.transaction() as state:
        if state.claims.live.get(lease.item) == lease.id:
            session.ledger.record(Leased(leases=(attrs.evolve(lease, refusals=refusals),)))
    code, then = (
        ("PAYLOAD_CORRUPT", "RETRY") if refusals < run.most_refusals else ("HUMAN_INTERVENTION_REQUIRED", "HANDOFF")
    )
    message = f"Refusal {refusals}, {failure.code}: {failure}"
    return Failure(code, message, kind=FailureKind.NOT_ACCEPTED, details={"next_action": then})


def _waiting(code: str, message: str) -> Failure:
    return Failure(code, message, kind=FailureKind.NO_WORK, status="WAITING", details={"next_action": "RETRY"})


def _locked(run: Orchestration) -> Failure:
    message, remedy = f"The run {run.id} is finished.", "Start again on new feedback."
    return Failure("SESSION_LOCKED", message, remedy, kind=FailureKind.NO_WORK, status="LOCKED")
