"""What keeps the gate shut. `address`, `final-gate` and `orchestrate stop` all ask here."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import attrs

from gh_address_cr.ledger.state import State
from gh_address_cr.model.decisions import FIXES, Evidence
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.reasons import Move, Reason
from gh_address_cr.policy.eligibility import may_ack
from gh_address_cr.policy.readiness import judged_checks, machines_moves, mergeable, peoples_moves
from gh_address_cr.policy.stacks import current_binding, layers_below, stack_problem
from gh_address_cr.policy.standing import is_public
from gh_address_cr.policy.suggest import answer_command, command, revalidate_command
from gh_address_cr.policy.verdict import Blocker, Demands, GateVerdict


def evaluate(items: Sequence[Item], snapshot: Snapshot, state: State, demands: Demands) -> GateVerdict:
    """Our moves always block. A machine's do unless pending is allowed, and a person's only on demand."""
    if snapshot.settings.require_verified:
        demands = attrs.evolve(demands, verified=True)
    items = list(as_demanded(items, demands))
    change, can_merge = snapshot.change, mergeable(items, snapshot)
    blockers = [
        *(_unsettled(item, snapshot, state) for item in items if item.blocks),
        *_evidence(items, snapshot, state, demands),
        *_drafts(snapshot),
    ]
    awaited: list[Blocker] = []
    if change.state == "closed":
        message = f"The pull request was closed without merging. Stop, or have it reopened at {change.target.url}"
        blockers.append(Blocker((Reason.CLOSED,), message))
    elif change.state == "open":
        for blocker in machines_moves(snapshot, demands):
            needs_merge_state = demands.mergeable and Reason.MERGE_STATE_UNKNOWN in blocker.reasons
            (awaited if demands.allow_pending and not needs_merge_state else blockers).append(blocker)
        if not any(blocker.check for blocker in blockers) or _why_unreadable(snapshot):
            blockers += _missing_checks(snapshot, demands)
        is_done = not any(blocker.move is Move.OURS for blocker in blockers)
        holds = peoples_moves(items, snapshot, demands, is_done=is_done)
        (blockers if demands.mergeable and not can_merge else awaited).extend(holds)
    blockers.sort(key=lambda blocker: blocker.reasons[0].order)
    advisory = (item for item in items if item.advisory and item.standing is not Standing.SETTLED)
    return GateVerdict(tuple(blockers), tuple(advisory), tuple(awaited), can_merge, demands)


def as_demanded(items: Iterable[Item], demands: Demands) -> Iterator[Item]:
    """*items* without failed checks if checks are ignored, and with every one blocking if all are required."""
    for item in items:
        if not item.check:
            yield item
        elif demands.checks != "none":
            yield attrs.evolve(item, advisory=False, standing=Standing.FAILING) if demands.checks == "all" else item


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
    return all(_is_among(commit, snapshot.commits) for commit in evidence.commits)


@lru_cache(1024)
def _is_among(commit: str, commits: tuple[str, ...]) -> bool:
    """Many answers cite the same few commits of a long history."""
    return any(known.startswith(commit) for known in commits)


def _unsettled(item: Item, snapshot: Snapshot, state: State) -> Blocker:
    target = snapshot.change.target
    reasons = [item.traits.reason]
    if item.standing is Standing.FAILING:
        return Blocker(tuple(reasons), item.problem, item.command, item, item.check)
    if item.standing is Standing.UNREAD:
        problem = "has words from a person that no listing has shown"
        return Blocker((Reason.UNREAD_FEEDBACK,), problem, _list_new(snapshot), item)
    if item.thread and not item.thread.resolved:
        reasons.insert(0, Reason.UNRESOLVED_THREAD)
    if is_sendable(item, snapshot):
        return Blocker(tuple(reasons), "is decided, but not published", command(target, "agent publish"), item)
    problem = "needs an answer" + (", or an `ack` if it asks for nothing" if item.unaccounted else "")
    if item.undone:
        problem = "is open again: its fix is gone from the pull request"
    if item.unseen:
        problem = "has a new or edited comment" + (" (`ack` settles a mere thanks)" if may_ack(item, snapshot) else "")
    if item.standing is Standing.READY:
        problem = "cites a commit that is not on the pull request: push it, or answer again"
    elif item.standing is Standing.ASKED:
        problem = "waits for the reviewer to reply, or for your answer"
    elif item.standing is Standing.UNANSWERED:
        problem = "was resolved without a reply"
        reasons = [Reason.MISSING_REPLY, *(reasons if item.finding else ())]
    # An answer covers only what a listing has shown.
    unlisted = (item.alias or item.unseen or item.reopened) and state.shown.get(item.id, ()) != item.coverage
    move = Move.PERSON if item.standing is Standing.ASKED else Move.OURS
    remedy = _list_new(snapshot) if unlisted else answer_command(snapshot, [item])
    return Blocker(tuple(reasons), problem, remedy, item, move=move)


def _list_new(snapshot: Snapshot) -> str:
    return command(snapshot.change.target, "address", "--new --human")


def _evidence(items: Sequence[Item], snapshot: Snapshot, state: State, demands: Demands) -> Iterator[Blocker]:
    binding, again = current_binding(snapshot), revalidate_command(snapshot)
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


def _why_unreadable(snapshot: Snapshot) -> str | None:
    return snapshot.checks.unreadable or snapshot.checks.rules_unreadable


def _missing_checks(snapshot: Snapshot, demands: Demands) -> Iterator[Blocker]:
    """Checks that could not be read are not green, and nor are skipped ones to somebody who asked for checks."""
    target, states = snapshot.change.target, {check.state for check in judged_checks(snapshot, demands)}
    is_asked_for = demands.checks in ("required", "all")
    which = "No check" if demands.checks == "all" else "No required check"
    if demands.checks != "none" and (why := _why_unreadable(snapshot)):
        opt_out = None if is_asked_for else command(target, "final-gate", "--ignore-checks")
        yield Blocker((Reason.CHECK_NOT_GREEN,), f"The checks could not be read: {why}", opt_out)
    elif is_asked_for and states == {"skipped"}:
        yield Blocker((Reason.CHECKS_MISSING,), f"{which} has passed: all were skipped. Run one, or drop the flag.")
    elif is_asked_for and "pass" not in states:
        message = f"{which} has {'passed' if states else 'reported'} on this head. Wait, or drop the flag."
        yield Blocker((Reason.CHECKS_MISSING,), message, command(target, "wait"), move=Move.MACHINE)
