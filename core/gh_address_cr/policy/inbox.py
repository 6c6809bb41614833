"""One pull request's state in a sentence, for somebody who has not listed it and is not on its branch."""

from collections import Counter

from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Standing
from gh_address_cr.model.reasons import Move
from gh_address_cr.policy.next_step import next_step
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import GateVerdict

_NEEDS = {
    Standing.FAILING: "Failed checks",
    Standing.UNREAD: "To read",
    Standing.READY: "To publish",
    Standing.ASKED: "Our open questions",
    Standing.SETTLED: "To validate again",
}


def gist(snapshot: Snapshot, verdict: GateVerdict) -> tuple[str, str]:
    """Why it is whose move it is, and the next command."""
    target, step = snapshot.change.target, next_step(snapshot, verdict)
    if verdict.move is None:
        return step.why, step.command or command(target, "final-gate")
    blockers = [blocker for blocker in (*verdict.blockers, *verdict.awaited) if blocker.move is verdict.move]
    counts = Counter(_NEEDS.get(b.item.standing, "To answer") for b in blockers if b.item and b.item.kind != "base")
    others = [blocker.message for blocker in blockers if not blocker.item or blocker.item.kind == "base"]
    sentences = [f"{need}: {count}." for need, count in counts.items()] + others[:1]
    why = " ".join(sentences) + (f" And {len(others) - 1} more." if others[1:] else "")
    if verdict.move is Move.OURS:
        # Only a listing gives the aliases that an answer needs, and says where a git command is to be run.
        return why, (step.kind == "publish" and step.command) or command(target, "address")
    return why, command(target, "wait", *(["--for people"] if verdict.move is Move.PERSON else []))
