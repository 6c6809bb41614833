"""The one thing to do next."""

from typing import Literal

import attrs

from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item, rank
from gh_address_cr.model.reasons import Move, Reason
from gh_address_cr.policy.gate import is_sendable
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import GateVerdict


@attrs.frozen
class Step:
    kind: Literal["publish", "resolve", "wait", "run_final_gate", "repair_environment"]
    why: str
    command: str | None = None
    item: Item | None = None


def by_urgency(item: Item) -> tuple[int, float]:
    return item.traits.order, rank(item.severity, item.priority)


def next_step(snapshot: Snapshot, verdict: GateVerdict) -> Step:
    if verdict.count(Reason.CLOSED):
        return Step("repair_environment", str(verdict.blockers[0]))
    return _our_step(snapshot, verdict) or _others_step(snapshot, verdict)


def _our_step(snapshot: Snapshot, verdict: GateVerdict) -> Step | None:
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
    if ours := next((blocker for blocker in verdict.blockers if blocker.move is Move.OURS), None):
        return Step("resolve", str(ours), ours.command, ours.item)
    return None


def _others_step(snapshot: Snapshot, verdict: GateVerdict) -> Step:
    target, ignores_checks = snapshot.change.target, verdict.demands.checks == "none"
    flags = ["--ignore-checks"] if ignores_checks else []
    if machines := [str(blocker) for blocker in verdict.blockers if blocker.move is Move.MACHINE]:
        more = f" {len(machines) - 1} more are awaited." if machines[1:] else ""
        return Step("wait", machines[0] + more, command(target, "wait", *flags))
    if asked := next((blocker.item for blocker in verdict.blockers if blocker.item), None):
        why = f"{asked.name} has our question. Wait for the reviewer, or answer it."
        return Step("wait", why, command(target, "wait", "--for people", *flags), asked)
    if verdict.blockers:
        return Step("wait", f"Tell the user: {' '.join(map(str, verdict.blockers))}", verdict.blockers[0].command)
    running = {run.name for run in snapshot.checks.runs if run.state == "pending" and not run.manual}
    is_running = running - snapshot.machines.bots_checks
    if is_running and snapshot.change.state == "open" and not ignores_checks:
        return Step("wait", "Checks are still running.", command(target, "wait"))
    silent = snapshot.machines.may_start or (snapshot.machines.checks_may_start and not ignores_checks)
    if silent and snapshot.machines.saw_push:
        return Step(
            "wait", "The head is new, and its checks or review bots may yet start.", command(target, "wait", *flags)
        )
    return Step("run_final_gate", "Nothing blocks. Prove it.", command(target, "final-gate", *flags))
