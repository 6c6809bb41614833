"""The one way to decide. Every command only parses its input into proposals for `accept`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import attrs

from gh_address_cr.answer.attaching import with_evidence
from gh_address_cr.answer.faults import together
from gh_address_cr.answer.lines import read_answers
from gh_address_cr.answer.sifting import Accepted, prepare, sift
from gh_address_cr.answer.validation import Run, run_validations
from gh_address_cr.ledger.events import Decided, Finished, Revalidated
from gh_address_cr.model.decisions import FIXES, Decision, Evidence, Proposal, Validation
from gh_address_cr.model.items import Item
from gh_address_cr.policy.gate import settled_fixes
from gh_address_cr.policy.stacks import current_binding, stack_problem
from gh_address_cr.session.recording import use_case
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.activity import phase
from gh_address_cr.support.errors import NOT_ELIGIBLE, Failure, FailureKind, bad_input


def proposals_in(
    session: Session,
    text: str,
    commits: Sequence[str] = (),
    validations: Sequence[Validation] = (),
    *,
    run: Run | None = None,
    publishing: bool = True,
) -> list[Proposal]:
    """The answers in *text*. If a line cannot be read, the failure also says what is wrong with the others."""
    proposals, faults = read_answers(text)
    proposals = with_evidence(proposals, commits, validations)
    if faults and proposals:
        with suppress(Failure):  # What is known to be wrong is still worth saying.
            view = session.read()
            runs = bool(run and run.commands) or needs_default_run(view, proposals)
            faults += sift(session, view, proposals, publishing, runs=runs)[1]
    if faults:
        raise together(faults)
    return proposals


@use_case("answer")
def decide(session: Session, proposals: Sequence[Proposal], *, run: Run | None = None) -> Accepted:
    """Accept all of *proposals* or none, and publish nothing."""
    with deciding(session, proposals, run, publishing=False) as (_, accepted):
        return accepted


@contextmanager
def deciding(
    session: Session, proposals: Sequence[Proposal], run: Run | None, *, publishing: bool, when: datetime | None = None
) -> Iterator[tuple[View, Accepted]]:
    """Decide, and keep the session's lock for the block, which may go on with the same read."""
    run = run or Run()
    if run.commands and any(proposal.word in FIXES for proposal in proposals):
        view = session.read()
    else:
        with session.exclusive():
            view = session.read()
            if not needs_default_run(view, proposals):
                yield view, accept(session, view, proposals, publishing=publishing, when=when)
                return
    # A run can take half an hour: check everything first, and hold no lock meanwhile.
    ran: tuple[Validation, ...] = ()
    if any(decision.evidence for decision in prepare(session, view, proposals, publishing, runs=True).decisions):
        ran = run_validations(run.or_default(view.snapshot), session.app.context.checkout, view.snapshot)
    with session.exclusive():
        view = session.read()
        _check_head(ran, view)
        proposals = [attrs.evolve(p, validations=ran + p.validations) if p.word in FIXES else p for p in proposals]
        yield view, accept(session, view, proposals, publishing=publishing, when=when)


def needs_default_run(view: View, proposals: Sequence[Proposal]) -> bool:
    """Whether a fix has no validation, and the repository's settings give one."""
    return bool(view.snapshot.settings.run) and any(p.word in FIXES and not p.validations for p in proposals)


def accept(
    session: Session,
    view: View,
    proposals: Sequence[Proposal],
    *,
    publishing: bool = False,
    when: datetime | None = None,
) -> Accepted:
    """Check every proposal against a view that was read under `session.exclusive()`, then record them all."""
    phase("decide")
    accepted = prepare(session, view, proposals, publishing, runs=False)
    with session.ledger.transaction() as state:
        agents = {view.id_of(proposal.item): proposal.agent for proposal in proposals}
        for decision in accepted.decisions:
            lease = state.claims.holder(decision.item, when or datetime.now(UTC))
            if lease and lease.agent != agents[decision.item]:
                raise Failure(
                    "LEASE_LOCKED_ITEM",
                    f"{view.by_id[decision.item].name} is leased to {lease.agent} until {lease.expires_at}.",
                    f"Leave it to them, or pass `--agent-id {lease.agent}` if that is you.",
                    kind=FailureKind.LEASED,
                    exit_code=NOT_ELIGIBLE,
                    waiting_on="lease",
                    details={"item_id": decision.item, "lease_id": lease.id},
                )
        if accepted.decisions:
            done = (Finished(item=d.item) for d in accepted.decisions if _needs_no_write(d, view))
            session.ledger.record(Decided(decisions=accepted.decisions), *done)
    return accepted


@use_case("revalidate")
def revalidate(
    session: Session, validations: Sequence[Validation] = (), *, run: Run | None = None, items: Sequence[str] = ()
) -> list[Item]:
    """Give settled fixes, or only *items*, one fresh validation at this head. It posts nothing."""
    run = run or Run()
    ran: tuple[Validation, ...] = ()
    if run.commands or not validations:
        snapshot = session.read().snapshot
        if not (run := run.or_default(snapshot)).commands:
            remedy = "Add `--run CMD` or `--validation CMD=passed`."
            raise bad_input("MISSING_VALIDATION_COMMANDS", "No validation was given.", remedy)
        ran = run_validations(run, session.app.context.checkout, snapshot)
    with session.exclusive():
        view = session.read()
        _check_head(ran, view)
        if problem := stack_problem(view.snapshot, needed=view.state.stacked):
            raise problem
        fixes = [view.item(name) for name in items] or list(settled_fixes(view.items))
        evidence = Evidence(validations=(*ran, *validations), binding=current_binding(view.snapshot))
        if fixes:
            session.ledger.record(Revalidated(items=tuple(item.id for item in fixes), evidence=evidence))
        return fixes


def _needs_no_write(decision: Decision, view: View) -> bool:
    item = view.by_id[decision.item]
    seen_all = item.coverage == decision.covers if item.check else not item.beyond(decision.covers)
    return decision.word == "ack" and seen_all and not item.awaits_resolving(view.snapshot)


def _check_head(ran: Sequence[Validation], view: View) -> None:
    if any(validation.head != view.snapshot.change.head for validation in ran):
        message = f"The head of {view.target} moved while the validation ran."
        raise Failure(
            "STALE_REQUEST_CONTEXT",
            message,
            "Pull, and run the command again.",
            kind=FailureKind.STALE,
            waiting_on="checkout",
        )
