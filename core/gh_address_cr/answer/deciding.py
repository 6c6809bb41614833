"""The one way to decide. Every command only parses its input into proposals for `accept`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import attrs

from gh_address_cr.answer.attaching import with_evidence
from gh_address_cr.answer.evidence import EvidenceCheck
from gh_address_cr.answer.faults import together
from gh_address_cr.answer.lines import read_answers
from gh_address_cr.answer.validation import Run, run_validations
from gh_address_cr.ledger.events import Decided, Finished, Revalidated
from gh_address_cr.model.decisions import FIXES, Decision, Evidence, Proposal, Validation
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.kinds import clears_by_itself
from gh_address_cr.plugins.providers import ListsOwnIssues
from gh_address_cr.plugins.sinks import SendsIssues
from gh_address_cr.policy.eligibility import check_proposal
from gh_address_cr.policy.gate import settled_fixes
from gh_address_cr.policy.replies import answer_key, marker_for, reply_text
from gh_address_cr.policy.reruns import is_rerun_of
from gh_address_cr.policy.stacks import current_binding, stack_problem
from gh_address_cr.policy.standing import has_reply, is_public
from gh_address_cr.policy.tracking import issue_for
from gh_address_cr.session.recording import use_case
from gh_address_cr.session.session import Session, View
from gh_address_cr.support.activity import phase
from gh_address_cr.support.errors import NOT_ELIGIBLE, Failure, FailureKind, bad_input
from gh_address_cr.support.text import redact

# For this long, a reply that we posted and cannot see is taken to be lagging rather than deleted.
_READ_LAG = timedelta(seconds=60)


@attrs.frozen
class Accepted:
    decisions: tuple[Decision, ...] = ()
    repeated: tuple[str, ...] = ()  # Ids of items that already had this very answer.
    deleted: tuple[str, ...] = ()  # Ids of items that were shown, and are gone from the forge.
    noted: tuple[str, ...] = ()  # Ids of checks and conflicts, which only the forge can settle.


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
            faults += _sift(session, view, proposals, publishing, runs=runs)[1]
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
    if any(decision.evidence for decision in _prepare(session, view, proposals, publishing, runs=True).decisions):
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
    accepted = _prepare(session, view, proposals, publishing, runs=False)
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


def _prepare(session: Session, view: View, proposals: Sequence[Proposal], publishing: bool, *, runs: bool) -> Accepted:
    accepted, faults = _sift(session, view, proposals, publishing, runs=runs)
    if faults:
        raise together(faults)
    return accepted


def _sift(
    session: Session, view: View, proposals: Sequence[Proposal], publishing: bool, *, runs: bool
) -> tuple[Accepted, list[Failure]]:
    """What can be accepted, and what is wrong with the other lines."""
    check, faults = EvidenceCheck(session, view), []
    decisions, repeated, deleted, noted, named = [], [], [], [], set()
    for proposal in map(_cleaned, proposals):
        try:
            item_id = view.id_of(proposal.item)
            if item_id in named:
                raise bad_input("DUPLICATE_ANSWER", f"{proposal.item} is answered twice.", "Keep one answer.")
            named.add(item_id)
            if proposal.word == "track":
                _check_tracking(session)
            item = view.by_id.get(item_id)
            if clears_by_itself(item_id) and not (item and _is_recorded(item, proposal)):
                if item:
                    check_proposal(item, proposal, view.snapshot, runs=runs)
                noted.append(item_id)
            elif not item:
                deleted.append(item_id)
            elif _is_repeat(item, proposal, view):
                repeated.append(item_id)
            else:
                decisions.append(_decision(item, proposal, view, check, publishing, runs))
        except Failure as failure:
            if not proposal.origin:
                raise
            faults.append(failure.but(message=f"{proposal.origin}: {failure.message}"))
            if failure.needs_person:  # The fault is not the line's, and the others would only meet it again.
                break
    return Accepted(tuple(decisions), tuple(repeated), tuple(deleted), tuple(noted)), faults


def _is_recorded(obstacle: Item, proposal: Proposal) -> bool:
    """Other answers to a check or a conflict change nothing."""
    return proposal.word == "rerun" or (obstacle.advisory and proposal.word == "ack")


def _decision(
    item: Item, proposal: Proposal, view: View, check: EvidenceCheck, publishing: bool, runs: bool
) -> Decision:
    covers = _covers(item, proposal, view)
    # What is public already needs only its ledger entry, and was checked by whoever posted it.
    is_rerun = has_reply(item, answer_key(item, proposal), covers)
    if not is_rerun:
        check_proposal(
            item, proposal, view.snapshot, runs=runs or any(v.kind == "verified" for v in proposal.validations)
        )
    evidence = None
    if proposal.word in FIXES:
        is_local = item.finding is not None and item.thread is None
        # On a stack, the push that it waits for would void the evidence.
        can_wait = not (publishing or is_local or current_binding(view.snapshot))
        evidence = check.gather(item, proposal, may_be_unpushed=is_rerun or can_wait, is_rerun=is_rerun)
    return Decision(
        item=item.id,
        word=proposal.word,
        reply=reply_text(item, proposal, evidence),
        marker=marker_for(item, proposal, evidence),
        covers=covers,
        evidence=evidence,
        issue=issue_for(item, proposal.text, view.snapshot.change) if proposal.word == "track" else None,
        agent=proposal.agent,
    )


def _check_tracking(session: Session) -> None:
    provider = session.provider
    if not (isinstance(provider, ListsOwnIssues) and isinstance(session.app.sinks.get(provider.name), SendsIssues)):
        message = f"`track` files an issue, and the forge `{provider.name}` has none that this tool can file."
        raise bad_input("TRACK_UNSUPPORTED", message, "Use `defer`, and say where the work is noted.")


def _covers(item: Item, proposal: Proposal, view: View) -> tuple[str, ...]:
    """The ids of the comments that *proposal* answers."""
    if proposal.word == "rerun":
        return item.coverage  # Only the newest attempt can be run again, whichever was listed.
    if item.reopened and not item.unseen and _cites_another_commit(item, proposal, view):
        return item.coverage  # Whatever its words, it is no rerun of the reply that is there.
    if item.id in view.state.aliases:
        shown = view.state.shown.get(item.id, ())
        if item.undone:  # The reply of the fix that is gone is spent, even if no listing has shown it.
            shown = tuple(dict.fromkeys((*shown, *(comment.id for comment in item.comments if comment.markers))))
        if item.thread or shown == item.coverage or (item.comments and not item.beyond(shown)):
            return shown
        message = f"{item.name} has been edited since it was listed, and now says: {item.text}"
        raise Failure(
            "ITEM_CHANGED",
            message,
            "List it again with `address`, then answer.",
            kind=FailureKind.STALE,
            waiting_on="work_item",
        )
    if item.undone:
        return item.coverage
    # Never listed: all that is there now, unless this answer is there too, which makes it a rerun.
    key = answer_key(item, proposal)
    posted = [index for index, c in enumerate(item.comments) if any(marker.key == key for marker in c.markers)]
    return attrs.evolve(item, comments=item.comments[: posted[-1]]).coverage if posted else item.coverage


def _cites_another_commit(item: Item, proposal: Proposal, view: View) -> bool:
    evidence = item.answer.decision.evidence if item.answer else None
    others = set(view.snapshot.commits).difference(evidence.commits if evidence else ())
    return any(commit.startswith(cited.lower()) for cited in proposal.commits for commit in others)


def _is_repeat(item: Item, proposal: Proposal, view: View) -> bool:
    """Whether the ledger has this very answer, with nothing left that a new one could change."""
    key, answer = answer_key(item, proposal), item.answer
    if proposal.word == "ack" and item.standing is Standing.SETTLED:
        return True
    if answer and proposal.word == "rerun":
        return answer.finished and is_rerun_of(answer, item)  # The forge is slow to show the new attempt.
    if not answer or answer.decision.marker.key != key or answer.decision.covers != _covers(item, proposal, view):
        return False
    if is_public(item):
        return True
    lagging = answer.posted_at and datetime.now(UTC) - datetime.fromisoformat(answer.posted_at) < _READ_LAG
    return bool(lagging) and not (item.thread and item.thread.resolved)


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


def _cleaned(proposal: Proposal) -> Proposal:
    def clean(text: str) -> str:
        return redact(text.replace("\r\n", "\n").strip())

    return attrs.evolve(
        proposal,
        text=clean(proposal.text),
        why=clean(proposal.why),
        severity=proposal.severity.strip().upper() if proposal.severity else None,
        severity_note=clean(proposal.severity_note),
    )
