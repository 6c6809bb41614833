"""The gate's JSON."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple, NotRequired, TypedDict

from gh_address_cr import PROGRAM
from gh_address_cr.model.reasons import Move, Reason
from gh_address_cr.output import wire
from gh_address_cr.output.shapes import if_any
from gh_address_cr.output.stacks import stack_fields
from gh_address_cr.output.wire import AwaitedRow, Judgement
from gh_address_cr.policy.next_step import next_step
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import Blocker
from gh_address_cr.prove.codes import GATE_COUNTS
from gh_address_cr.prove.efficiency import Efficiency, Headline
from gh_address_cr.prove.gate_run import GateRun, codes_of, counts_of, layer_code
from gh_address_cr.prove.gating import GateResult, LayerResult, Proof
from gh_address_cr.support.errors import BLOCKED

_NO_PROOF = "This is no proof: the threads came from a snapshot file, not from the forge."
_GUIDANCE = "Put this line in your completion report."
_BLOCKER_ROOM = 12_000  # Bytes, for all layers together.
MOST_ADVISORY = 30
_LAYER_ADVICE = {
    "closed": "is closed. Reopen it, or take it out of the stack.",
    "draft": "is a draft. Mark it ready for review.",
    "queued": "is in the merge queue. Wait until it has merged.",
}
_CODES = tuple(reason.code for reason in Reason)
GateCounts = Annotated[dict[str, int], GATE_COUNTS]


class BlockerRow(AwaitedRow):
    reason_code: Annotated[str, _CODES]
    pr_number: str
    item_id: str | None
    check: str | None


class Signal(TypedDict):
    item_id: str
    signal_type: str
    gate_effect: Literal["blocking", "advisory"]
    explanation: str


class ReplyBlocker(TypedDict):
    item_id: str
    thread_id: str
    reason_code: str


class Telemetry(Headline):
    report_artifact: str


class MemberOutcome(TypedDict):
    pr_number: str
    position: int
    status: Literal["PASSED", "FAILED"]
    reason_code: str | None
    layer_reason_code: str | None
    counts: GateCounts


class StackGate(TypedDict):
    selected_pr_number: str
    covered_pr_numbers: list[str]
    first_blocked_pr_number: str | None
    member_outcomes: list[MemberOutcome]


class Unnamed(TypedDict, total=False):
    blockers_left: Annotated[int, "Those for which there was no room."]
    awaited_left: int


class GateDocument(Judgement, Unnamed):
    """The output of `final-gate --machine`."""

    reason_code: Annotated[str | None, "Null on a pass."]
    gate_scope: Literal["final"]
    head_sha: str
    is_proof: bool
    failure_codes: list[str]
    counts: GateCounts
    check_requirement: Literal["all", "required"] | None
    blockers: list[BlockerRow]
    awaited: Annotated[list[BlockerRow], "What stands before the merge, and does not fail the gate."]
    advisory_items: Annotated[list[str], "The first 30. `counts` has their number."]
    notes: list[str]
    logic_validation_signals: list[Signal]
    reply_evidence_blockers: list[ReplyBlocker]
    audit_summary_sha256: str
    completion_summary_line: str
    completion_summary: dict[str, str]
    completion_summary_guidance: str
    telemetry: Telemetry
    schema_version: NotRequired[Literal["stack_gate_result.v1"]]
    stack_gate: NotRequired[StackGate]


class InTheWay(NamedTuple):
    """As much as there is room for of what stands in one layer's way."""

    result: GateResult
    blockers: list[Blocker]
    blockers_left: int
    awaited: list[Blocker]
    awaited_left: int


def in_the_way(run: GateRun, result: GateResult) -> InTheWay:
    room = _BLOCKER_ROOM // len(run.results)
    blockers, awaited = result.verdict.blockers, result.verdict.awaited
    return InTheWay(result, *wire.affordable(blockers, room), *wire.affordable(awaited, room // 4))


def gate_document(run: GateRun, proof: Proof, efficiency: Efficiency) -> GateDocument:
    view, codes = run.selected.view, run.codes
    named = [in_the_way(run, result) for result in run.results]
    blockers = [(each.result, blocker) for each in named for blocker in each.blockers]
    first = next((blocker.item for _, blocker in blockers if blocker.item), None)
    advisory = [item.id for result in run.results for item in result.verdict.advisory]
    line, requirement = _summary_line(run, efficiency), run.selected.demands.checks
    document: GateDocument = {
        "status": "PASSED" if run.passed else "FAILED",
        "reason_code": codes[0][0] if codes else None,
        "waiting_on": codes[0][1] if codes else None,
        "exit_code": BLOCKED if codes else 0,
        "next_action": _next_action(run),
        **wire.names(view.target),
        "head_sha": view.snapshot.change.head,
        "is_proof": run.is_proof,
        "mergeable": run.mergeable,
        "whose_move": run.move,
        "item_id": first.id if first else None,
        "item_kind": wire.item_kind(first, view.target) if first else None,
        "gate_scope": "final",
        "completion_scope": "pull_request",
        "failure_codes": [code for code, _ in codes],
        "counts": run.counts,
        "check_requirement": requirement if requirement in ("all", "required") else None,
        "blockers": [_blocker_row(result, blocker) for result, blocker in blockers],
        "awaited": [_blocker_row(each.result, blocker) for each in named for blocker in each.awaited],
        "advisory_items": advisory[:MOST_ADVISORY],
        "notes": list(_notes(run)),
        "logic_validation_signals": [
            {
                "item_id": b.item.id,
                "signal_type": b.reasons[0].name.lower(),
                "gate_effect": "blocking",
                "explanation": b.message,
            }
            for _, b in blockers
            if b.item and b.reasons[0] in wire.EVIDENCE_REASONS
        ],
        "reply_evidence_blockers": [
            {"item_id": b.item.id, "thread_id": b.item.thread.id, "reason_code": b.reasons[0].code}
            for _, b in blockers
            if b.item and b.item.thread and Reason.MISSING_REPLY in b.reasons
        ],
        "artifact_path": str(proof.path),
        "audit_summary_sha256": proof.sha256,
        "commands": wire.templates(view.target, gate=True, settings=view.snapshot.settings),
        **stack_fields(view.snapshot),
        "completion_summary_line": line,
        "completion_summary": {"line": line, "markdown": f"`{line}`"},
        "completion_summary_guidance": f"{_GUIDANCE}\n{line}",
        "telemetry": _telemetry(efficiency, proof),
    }
    left: Unnamed = {
        "blockers_left": sum(each.blockers_left for each in named),
        "awaited_left": sum(each.awaited_left for each in named),
    }
    document = {**document, **if_any(left)}
    return _of_a_stack(document, run) if run.layers else document


def _telemetry(efficiency: Efficiency, proof: Proof) -> Telemetry:
    report = efficiency.report
    return {
        "coverage_label": report["coverage_label"],
        "total_events": report["total_events"],
        "success_rate": report["success_rate"],
        "inefficiency_flags": report["inefficiency_flags"],
        "diagnostics": report["diagnostics"],
        "report_artifact": str(proof.efficiency_path),
    }


def _notes(run: GateRun) -> Iterator[str]:
    yield from () if run.is_proof else (_NO_PROOF,)
    for result in run.results:
        yield from (f"{result.view.target}: {note}" if run.layers else note for note in result.notes)


def _blocker_row(result: GateResult, blocker: Blocker) -> BlockerRow:
    return {
        "reason_code": blocker.reasons[0].code,
        "pr_number": result.view.target.number,
        "item_id": blocker.item.id if blocker.item else None,
        "check": blocker.check.name if blocker.check else None,
        **wire.awaited_row(blocker),
    }


def _next_action(run: GateRun) -> str:
    if run.passed and not run.is_proof:
        return _NO_PROOF
    layer = run.first_blocked
    if layer and layer.fault != "blocked":
        return f"{layer.gate.view.target} {_LAYER_ADVICE[str(layer.fault)]}"
    result = layer.gate if layer else next((r for r in run.results if r.verdict.move is run.move), run.selected)
    if not (blocker := result.verdict.most_pressing):
        return "Nothing is left to do."
    step = next_step(result.view.snapshot, result.verdict)
    if step.item and blocker.item:  # Start with the item that a listing starts with.
        blocker = next((each for each in result.verdict.blockers if each.item is step.item), blocker)
    where = f"In {result.view.target}, on the branch {result.view.snapshot.change.head_ref}: " if run.layers else ""
    tell = "Tell the user: " if Reason.NOT_MERGEABLE in blocker.reasons else ""
    is_asked = blocker.item and blocker.move is Move.PERSON  # Our answer would clear it, but a reply is due first.
    line = step.command if is_asked else blocker.command
    return tell + where + str(blocker) + (f" Run: {line}" if line else "")


def _summary_line(run: GateRun, efficiency: Efficiency) -> str:
    counts, word = run.counts, "PASSED" if run.passed else "FAILED"
    word += "" if run.is_proof else " (snapshot only, no proof)"
    fields = [f"{PROGRAM}: {word}"]
    if run.layers:
        scope = f"scope: stack segment through PR #{run.selected.view.target.number}"
        fields = [f"{PROGRAM} stack: {word}", scope, f"members: {len(run.layers)}"]
    asked = run.selected.demands.checks in ("all", "required") or counts["pr_checks_count"]
    checks = f"{counts['pr_checks_failed_count']}/{counts['pr_checks_pending_count']}" if asked else "N/A"
    fields += [f"threads: {counts['unresolved_remote_threads_count']}", f"reviews: {counts['pending_review_count']}"]
    return f"[{' | '.join((*fields, f'checks: {checks}', *efficiency.fields))}]"


def _of_a_stack(document: GateDocument, run: GateRun) -> GateDocument:
    target, blocked = run.selected.view.target, run.first_blocked
    return document | {
        "schema_version": "stack_gate_result.v1",
        "completion_scope": "stack_segment",
        "stack_merge_readiness": "blocked" if blocked else "ready",
        "commands": {
            "final_gate_stack": command(target, "final-gate", "--stack"),
            "member_recovery": command(blocked.gate.view.target, "address") if blocked else None,
        },
        "stack_gate": {
            "selected_pr_number": target.number,
            "covered_pr_numbers": [result.view.target.number for result in run.results],
            "first_blocked_pr_number": blocked.gate.view.target.number if blocked else None,
            "member_outcomes": [_member_outcome(layer) for layer in run.layers],
        },
    }


def _member_outcome(layer: LayerResult) -> MemberOutcome:
    return {
        "pr_number": layer.gate.view.target.number,
        "position": layer.position,
        "status": "FAILED" if layer.fault else "PASSED",
        "reason_code": layer_code(layer) if layer.fault else None,
        "layer_reason_code": next((code for code, _ in codes_of(layer.gate)), None),
        "counts": counts_of(layer.gate),
    }
