"""The one thing to do next."""

from typing import Literal

import attrs

from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item, Standing, rank
from gh_address_cr.model.reasons import Reason
from gh_address_cr.policy.gate import GateVerdict, is_sendable
from gh_address_cr.policy.suggest import command


@attrs.frozen
class Step:
    kind: Literal["publish", "resolve", "wait", "run_final_gate", "repair_environment"]
    why: str
    command: str | None = None
    item: Item | None = None


def by_urgency(item: Item) -> tuple[int, float]:
    return item.traits.order, rank(item.severity, item.priority)


def next_step(snapshot: Snapshot, verdict: GateVerdict) -> Step:
    target = snapshot.change.target
    unsettled = [(blocker.item, blocker) for blocker in verdict.blockers if blocker.item and blocker.item.blocks]
    sendable = [item for item in (*(item for item, _ in unsettled), *verdict.advisory) if is_sendable(item, snapshot)]
    foreign_draft = any(not draft.ours for draft in snapshot.drafts)
    if not foreign_draft and (sendable or snapshot.drafts):
        return Step("publish", "Answers are waiting to be published.", command(target, "agent publish"), *sendable[:1])
    if undecided := [(item, blocker) for item, blocker in unsettled if item.needs_decision]:
        item, blocker = min(undecided, key=lambda pair: by_urgency(pair[0]))
        return Step("resolve", f"{len(undecided)} to answer, {item.name} first.", blocker.command, item)
    if foreign_draft:
        return Step("repair_environment", next(str(b) for b in verdict.blockers if Reason.PENDING_REVIEW in b.reasons))
    for blocker in verdict.blockers:
        if not blocker.item or blocker.item.standing is not Standing.ASKED:
            return Step("resolve", str(blocker), blocker.command, blocker.item)
    if asked := next((blocker.item for blocker in verdict.blockers), None):
        return Step("wait", f"{asked.name} has our question. Wait for the reviewer, or answer it.", item=asked)
    if any(run.state == "pending" for run in snapshot.checks.runs):
        return Step("wait", "Checks are still running.")
    return Step("run_final_gate", "Nothing blocks. Prove it.", command(target, "final-gate"))
