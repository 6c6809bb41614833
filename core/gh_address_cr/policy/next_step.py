"""The one thing to do next."""

from typing import Literal

import attrs

from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item, Standing, rank
from gh_address_cr.policy.gate import GateVerdict, Reason
from gh_address_cr.policy.stacks import layers_below
from gh_address_cr.suggest import answer_command, command

_KIND_ORDER = {"thread": 0, "finding": 1}


@attrs.frozen
class Step:
    kind: Literal["publish", "resolve", "wait", "run_final_gate", "repair_environment"]
    why: str
    command: str | None = None
    item: Item | None = None


def by_urgency(item: Item) -> tuple[int, float]:
    return _KIND_ORDER.get(item.kind, 2), rank(item.severity, item.priority)


def next_step(snapshot: Snapshot, verdict: GateVerdict) -> Step:
    target = snapshot.change.target
    items = [blocker.item for blocker in verdict.blockers if blocker.item and blocker.item.blocks]
    ready = [item for item in (*items, *verdict.advisory) if item.standing is Standing.READY]
    undecided = [item for item in items if item.needs_decision]
    foreign_draft = any(not draft.ours for draft in snapshot.drafts)
    sendable = [item for item in ready if not _unpushed(item, snapshot)]
    if not foreign_draft and (sendable or snapshot.drafts):
        return Step("publish", "Answers are waiting to be published.", command(target, "agent publish"), *sendable[:1])
    if undecided:
        item = min(undecided, key=by_urgency)
        return Step("resolve", f"{len(undecided)} to answer, {item.name} first.", answer_command(target, [item]), item)
    if foreign_draft:
        return Step(
            "repair_environment", next(b.message for b in verdict.blockers if Reason.PENDING_REVIEW in b.reasons)
        )
    if ready:
        why = f"{ready[0].name} cites a commit that is not on the pull request. Push it, or answer again."
        return Step("resolve", why, answer_command(target, ready[:1]), ready[0])
    if other := next((b for b in verdict.blockers if not (b.item and b.item.blocks)), None):
        return Step("resolve", str(other), other.command, other.item)
    if items:
        return Step("wait", f"{items[0].name} has our question. Wait for the reviewer, or answer it.", item=items[0])
    if any(run.state == "pending" for run in snapshot.checks.runs):
        return Step("wait", "Checks are still running.")
    return Step("run_final_gate", "Nothing blocks. Prove it.", command(target, "final-gate"))


def _unpushed(item: Item, snapshot: Snapshot) -> bool:
    """On a stack it may be on a lower layer, which only publishing reads."""
    assert item.answer
    evidence = item.answer.decision.evidence
    if not evidence or item.answer.posted_at or layers_below(snapshot):
        return False
    return not all(any(known.startswith(commit) for known in snapshot.commits) for commit in evidence.commits)
