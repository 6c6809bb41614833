"""What keeps the gate shut. `address`, `final-gate` and `orchestrate stop` all ask here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

import attrs

from gh_address_cr.ledger.state import State
from gh_address_cr.model.decisions import FIXES, Evidence
from gh_address_cr.model.forge import Check, Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.reasons import Reason
from gh_address_cr.policy.stacks import current_binding, layers_below, stack_problem
from gh_address_cr.policy.standing import is_public
from gh_address_cr.policy.suggest import answer_command, command, revalidate_command


@attrs.frozen(kw_only=True)
class Demands:
    """`checks`: "failed" refuses a required check that failed; "required" and "all" also want them finished."""

    checks: Literal["none", "failed", "required", "all"] = "failed"
    verified: bool = False


@attrs.frozen
class Blocker:
    reasons: tuple[Reason, ...]
    message: str
    command: str | None = None  # None if it takes work outside this tool, which the message names.
    item: Item | None = None
    check: Check | None = None

    def __str__(self) -> str:
        return f"{self.item.name} {self.message}." if self.item else self.message


@attrs.frozen(slots=False)
class GateVerdict:
    blockers: tuple[Blocker, ...]
    advisory: tuple[Item, ...]

    @property
    def passed(self) -> bool:
        return not self.blockers

    @property
    def reasons(self) -> list[Reason]:
        return [reason for reason in Reason if self._counts[reason]]

    def count(self, reason: Reason) -> int:
        return self._counts[reason]

    @cached_property
    def _counts(self) -> Counter[Reason]:
        return Counter(reason for blocker in self.blockers for reason in blocker.reasons)


def evaluate(items: Sequence[Item], snapshot: Snapshot, state: State, demands: Demands) -> GateVerdict:
    blockers = [
        *(_unsettled(item, snapshot, state) for item in items if item.blocks),
        *_evidence(items, snapshot, state, demands),
        *_drafts(snapshot),
        *_checks(snapshot, demands),
    ]
    blockers.sort(key=lambda blocker: blocker.reasons[0].order)
    advisory = (item for item in items if item.advisory and item.standing is not Standing.SETTLED)
    return GateVerdict(tuple(blockers), tuple(advisory))


def settled_fixes(items: Sequence[Item]) -> Iterator[Item]:
    """Items that were fixed on somebody's evidence. A producer's rerun needs no other."""
    for item in items:
        if item.standing is Standing.SETTLED or item.advisory:
            if (answer := item.answer) and answer.decision.word != "ack":
                if answer.decision.evidence:
                    yield item
            elif item.marker and item.marker.decision in FIXES and item.marker.evidence != "rerun":
                yield item


def evidence_of(item: Item, state: State) -> Evidence | None:
    """The freshest evidence that the ledger has for a fix."""
    return state.revalidated.get(item.id) or (item.answer.decision.evidence if item.answer else None)


def is_sendable(item: Item, snapshot: Snapshot) -> bool:
    """Whether publishing would get *item* further. It would not while a commit that its answer cites is unpushed."""
    if item.standing is not Standing.READY or not item.answer:
        return False
    evidence = item.answer.decision.evidence
    # On a stack the commit may be on a lower layer, which only deciding and publishing read.
    if not evidence or is_public(item) or layers_below(snapshot):
        return True
    return all(any(known.startswith(commit) for known in snapshot.commits) for commit in evidence.commits)


def _unsettled(item: Item, snapshot: Snapshot, state: State) -> Blocker:
    target = snapshot.change.target
    reasons = [item.traits.reason]
    if item.thread and not item.thread.resolved:
        reasons.insert(0, Reason.UNRESOLVED_THREAD)
    if is_sendable(item, snapshot):
        return Blocker(tuple(reasons), "is decided, but not published", command(target, "agent publish"), item)
    problem = "needs an answer"
    if item.unseen:
        problem = "has a new comment" + (" (`ack` settles a mere thanks)" if item.reply else "")
    if item.standing is Standing.READY:
        problem = "cites a commit that is not on the pull request: push it, or answer again"
    elif item.standing is Standing.ASKED:
        problem = "waits for the reviewer to reply, or for your answer"
    elif item.standing is Standing.UNANSWERED:
        problem = "was resolved without a reply"
        reasons = [Reason.MISSING_REPLY, *(reasons if item.finding else ())]
    # An answer covers only what a listing has shown.
    unlisted = (item.alias or item.unseen or item.reopened) and state.shown.get(item.id, ()) != item.coverage
    fix = command(target, "address", "--human") if unlisted else answer_command(target, [item])
    return Blocker(tuple(reasons), problem, fix, item)


def _evidence(items: Sequence[Item], snapshot: Snapshot, state: State, demands: Demands) -> Iterator[Blocker]:
    binding, again = current_binding(snapshot), revalidate_command(snapshot.change.target)
    fixes = list(settled_fixes(items))
    if fixes and (problem := stack_problem(snapshot, needed=state.stacked)):
        yield Blocker((Reason.STACK_UNREADABLE,), str(problem))
    for item in fixes:
        evidence = evidence_of(item, state)
        verified = evidence.verified if evidence else item.marker is not None and item.marker.evidence == "verified"
        if binding and evidence and evidence.binding is None:
            yield Blocker((Reason.UNBOUND_EVIDENCE,), "was validated before this layer joined a stack", again, item)
        elif binding and evidence and evidence.binding != binding:
            yield Blocker((Reason.STALE_EVIDENCE,), "was validated on another revision of this layer", again, item)
        elif demands.verified and not verified:
            yield Blocker((Reason.UNVERIFIED_EVIDENCE,), "has a validation that was only reported", again, item)


def _drafts(snapshot: Snapshot) -> Iterator[Blocker]:
    target = snapshot.change.target
    for draft in snapshot.drafts:
        if draft.ours:
            yield Blocker((Reason.PENDING_REVIEW,), "A publish was interrupted.", command(target, "agent publish"))
        else:
            message = f"{snapshot.viewer} has an unsubmitted review. Submit or discard it at {target.url}"
            yield Blocker((Reason.PENDING_REVIEW,), message)


def judged_checks(snapshot: Snapshot, demands: Demands) -> list[Check]:
    """The checks that these demands are about. One that never reported is pending."""
    checks = snapshot.checks
    runs = [run for run in checks.runs if run.required or demands.checks == "all"]
    absent = [Check(name=name, state="pending", required=True) for name in checks.unreported]
    return [] if demands.checks == "none" else runs + absent


def _checks(snapshot: Snapshot, demands: Demands) -> Iterator[Blocker]:
    if demands.checks == "none":
        return
    checks, judged = snapshot.checks, judged_checks(snapshot, demands)
    strict = demands.checks != "failed"
    unreadable = checks.unreadable or checks.rules_unreadable
    if unreadable:
        opt_out = None if strict else command(snapshot.change.target, "final-gate", "--ignore-checks")
        yield Blocker((Reason.CHECK_NOT_GREEN,), f"The checks could not be read: {unreadable}", opt_out)
    for check in judged:
        if check.state in ("fail", "cancelled"):
            outcome = "failed" if check.state == "fail" else "was cancelled"
            message = f"The check {check.name} {outcome}. Fix it or run it again. {check.url}"
            yield Blocker((Reason.CHECK_NOT_GREEN,), message.strip(), check=check)
        elif check.state == "pending" and strict:
            progress = "has not reported" if check.name in checks.unreported else "has not finished"
            yield Blocker((Reason.CHECK_NOT_GREEN,), f"The check {check.name} {progress}. Wait for it.", check=check)
    if strict and not judged and not unreadable:
        which = "No check" if demands.checks == "all" else "No required check"
        yield Blocker((Reason.CHECKS_MISSING,), f"{which} has reported on this head. Wait, or drop the flag.")
