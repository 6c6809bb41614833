"""The gate's JSON and text."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gh_address_cr import PROGRAM
from gh_address_cr.model.forge import Target
from gh_address_cr.model.reasons import Move, Reason
from gh_address_cr.output import wire
from gh_address_cr.output.failures import render_failure
from gh_address_cr.output.screen import blocker_line, some_of
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.wire import Json
from gh_address_cr.policy.next_step import next_step
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import Blocker
from gh_address_cr.prove.efficiency import Efficiency
from gh_address_cr.prove.gate_run import GateRun, codes_of, counts_of, layer_code
from gh_address_cr.prove.gating import GateResult, LayerResult, Proof
from gh_address_cr.prove.proving import GateReport
from gh_address_cr.support.errors import BAD_INPUT, BLOCKED, Failure, FailureKind

_OUR_SIDE = (FailureKind.SET_UP, FailureKind.DAMAGED, FailureKind.BUSY, FailureKind.STACK)
_NO_PROOF = "This is no proof: the threads came from a snapshot file, not from the forge."
_GUIDANCE = "Put this line in your completion report."
_BLOCKER_ROOM = 12_000  # Bytes, for all layers together.
_MOST_ADVISORY = 30
# Scripts look for each of the other counts, even at 0.
_OPTIONAL_COUNTS = ("unanswered_feedback_count", "unread_feedback_count", "advisory_items_count")
_TELEMETRY = ("coverage_label", "total_events", "success_rate", "inefficiency_flags", "diagnostics")
_MERGEABLE = {True: "yes", False: "no", None: "the forge does not say"}
_MOVES = {Move.OURS: "ours", Move.MACHINE: "a machine's", Move.PERSON: "a person's"}
_LAYER_ADVICE = {
    "closed": "is closed. Reopen it, or take it out of the stack.",
    "draft": "is a draft. Mark it ready for review.",
    "queued": "is in the merge queue. Wait until it has merged.",
}


def render_gate(report: GateReport) -> Shown:
    run, document = report.run, _document(report.run, report.proof, report.efficiency)
    warnings = (
        report.host_problem and f"--host-telemetry: {report.host_problem} The verdict does not depend on it.",
        None if run.passed else f"Gate FAILED: {document['reason_code']}",
    )
    text = partial(_text, run, document, report.proof)
    return Shown(document, text, document["exit_code"], prose=True, warnings=tuple(filter(None, warnings)))


def render_gate_failure(failure: Failure, target: Target, *, stack: bool) -> Shown:
    """A gate that reached no verdict. The forge's faults all have one code, with their own beside it."""
    needs_set_up = failure.status == "FAILED" and "retry_at" not in failure.details  # Such as a missing token.
    if failure.exit_code != BAD_INPUT and failure.kind not in _OUR_SIDE and not needs_set_up:
        cause = {"cause_reason_code": failure.code}
        failure = failure.but(code="FINAL_GATE_EVALUATION_FAILED", status="BLOCKED", details=cause)
    details = {"gate_scope": "final", "failure_codes": [failure.code]}
    if stack:
        details |= {"completion_scope": "stack_segment", "stack_merge_readiness": "unknown"}
    lines = (
        "Final gate BLOCKED",
        f"Gate FAILED: {failure.code}",
        f"Next action: {failure}",
        f"reason_code={failure.code}",
        f"exit_code={failure.exit_code}",
    )
    shown = render_failure(failure.but(details=details), target, "BLOCKED")
    return shown._replace(text="\n".join(lines), prose=True, warnings=[f"Gate FAILED: {shown.warnings[0]}"])


class _Named(NamedTuple):
    """As much as there is room for of what stands in one layer's way."""

    result: GateResult
    blockers: list[Blocker]
    blockers_left: int
    awaited: list[Blocker]
    awaited_left: int


def _named(run: GateRun, result: GateResult) -> _Named:
    room = _BLOCKER_ROOM // len(run.results)
    blockers, awaited = result.verdict.blockers, result.verdict.awaited
    return _Named(result, *wire.affordable(blockers, room), *wire.affordable(awaited, room // 4))


def _document(run: GateRun, proof: Proof, efficiency: Efficiency) -> Json:
    view, codes = run.selected.view, run.codes
    named = [_named(run, result) for result in run.results]
    blockers = [(each.result, blocker) for each in named for blocker in each.blockers]
    first = next((blocker.item for _, blocker in blockers if blocker.item), None)
    advisory = [item.id for result in run.results for item in result.verdict.advisory]
    line, requirement = _summary_line(run, efficiency), run.selected.demands.checks
    document = {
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
        "item_id": first and first.id,
        "item_kind": first and wire.item_kind(first, view.target),
        "gate_scope": "final",
        "completion_scope": "pull_request",
        "failure_codes": [code for code, _ in codes],
        "counts": run.counts,
        "check_requirement": requirement if requirement in ("all", "required") else None,
        "blockers": [_blocker_row(result, blocker) for result, blocker in blockers],
        "awaited": [_blocker_row(each.result, blocker) for each in named for blocker in each.awaited],
        "advisory_items": advisory[:_MOST_ADVISORY],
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
        **wire.stack_fields(view.snapshot),
        "completion_summary_line": line,
        "completion_summary": {"line": line, "markdown": f"`{line}`"},
        "completion_summary_guidance": f"{_GUIDANCE}\n{line}",
        "telemetry": {key: efficiency.report[key] for key in _TELEMETRY}
        | {"report_artifact": str(proof.efficiency_path)},
    }
    left = {
        "blockers_left": sum(each.blockers_left for each in named),
        "awaited_left": sum(each.awaited_left for each in named),
    }
    document |= {name: count for name, count in left.items() if count}
    return document | _stack_fields(run) if run.layers else document


def _text(run: GateRun, document: Json, proof: Proof) -> str:
    word, change = "PASSED" if run.passed else "BLOCKED", run.selected.view.snapshot.change
    lines = [f"Final gate {word}" + ("" if run.is_proof else " (snapshot only, no proof)")]
    if run.layers:
        lines.insert(0, f"Stack segment {word}: {', '.join(f'#{r.view.target.number}' for r in run.results)}")
    lines += [f"Pull request: {change.target} at {change.head[:7]}", *document["notes"]]
    if run.passed and run.is_proof:
        left = sum(item.is_unresolved(result.view.snapshot) for result in run.results for item in result.view.items)
        besides = f", besides {left} answered and left for reviewers" if left else ""
        lines += [f"Verified: 0 Unresolved Threads found{besides}", "Verified: 0 Pending Reviews found"]
        are_green = document["check_requirement"] and not run.counts["pr_checks_pending_count"]
        lines += ["Verified: 0 Non-green PR Checks found"] if are_green else []
    if not run.passed:
        lines.append(f"Gate FAILED: {', '.join(document['failure_codes'])}")
    for result in run.results:
        lines += _blocker_lines(_named(run, result), bool(run.layers))
    lines.append(f"Mergeable: {_MERGEABLE[run.mergeable]}." + (f" The move is {_MOVES[run.move]}." if run.move else ""))
    if run.move or not run.passed:
        lines.append(f"Next action: {document['next_action']}")
    if advisory := [item.name for result in run.results for item in result.verdict.advisory]:
        lines.append(f"Advisory, not blocking: {some_of(advisory[:_MOST_ADVISORY], len(advisory[_MOST_ADVISORY:]))}")
    lines += [
        f"Session blocking items: {run.counts['blocking_items_count']}",
        *(f"{key}={count}" for key, count in run.counts.items() if count or key not in _OPTIONAL_COUNTS),
        f"reason_code={document['reason_code'] or 'PASSED'}",
        f"exit_code={document['exit_code']}",
        f"telemetry_coverage_label={document['telemetry']['coverage_label']}",
        f"Efficiency report path: {proof.efficiency_path}",
        f"Audit summary path: {proof.path}",
        f"Audit summary sha256: {proof.sha256}",
        "== PR Completion Summary Guidance ==",
        document["completion_summary_line"],
    ]
    return "\n".join(lines)


def _blocker_lines(named: _Named, is_stack: bool) -> Iterator[str]:
    target = named.result.view.target
    if named.blockers:
        yield from [f"In {target}:"] if is_stack else []
        yield from map(blocker_line, named.blockers)
    if named.blockers_left:
        yield f"- and {named.blockers_left} more\n    {command(target, 'address', '--human')}"
    if named.awaited:
        yield f"Still awaited in {target}:" if is_stack else "Still awaited:"
        yield from map(blocker_line, named.awaited)
    if named.awaited_left:
        yield f"- and {named.awaited_left} more"


def _notes(run: GateRun) -> Iterator[str]:
    yield from () if run.is_proof else (_NO_PROOF,)
    for result in run.results:
        yield from (f"{result.view.target}: {note}" if run.layers else note for note in result.notes)


def _blocker_row(result: GateResult, blocker: Blocker) -> Json:
    return {
        "reason_code": blocker.reasons[0].code,
        "pr_number": result.view.target.number,
        "item_id": blocker.item and blocker.item.id,
        "check": blocker.check and blocker.check.name,
    } | wire.awaited_row(blocker)


def _next_action(run: GateRun) -> str:
    if run.passed and not run.is_proof:
        return _NO_PROOF
    layer = run.first_blocked
    if layer and layer.fault != "blocked":
        return f"{layer.gate.view.target} {_LAYER_ADVICE[str(layer.fault)]}"
    result = layer.gate if layer else next((r for r in run.results if r.verdict.move is run.move), run.selected)
    if not (blocker := result.verdict.most_pressing):
        return "Nothing is left to do."
    where = f"In {result.view.target}, on the branch {result.view.snapshot.change.head_ref}: " if run.layers else ""
    tell = "Tell the user: " if Reason.NOT_MERGEABLE in blocker.reasons else ""
    is_asked = blocker.item and blocker.move is Move.PERSON  # Our answer would clear it, but a reply is due first.
    line = next_step(result.view.snapshot, result.verdict).command if is_asked else blocker.command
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


def _stack_fields(run: GateRun) -> Json:
    target, blocked = run.selected.view.target, run.first_blocked
    return {
        "schema_version": "stack_gate_result.v1",
        "completion_scope": "stack_segment",
        "stack_merge_readiness": "blocked" if blocked else "ready",
        "commands": {
            "final_gate_stack": command(target, "final-gate", "--stack"),
            "member_recovery": blocked and command(blocked.gate.view.target, "address"),
        },
        "stack_gate": {
            "selected_pr_number": target.number,
            "covered_pr_numbers": [result.view.target.number for result in run.results],
            "first_blocked_pr_number": blocked and blocked.gate.view.target.number,
            "member_outcomes": [_member_outcome(layer) for layer in run.layers],
        },
    }


def _member_outcome(layer: LayerResult) -> Json:
    return {
        "pr_number": layer.gate.view.target.number,
        "position": layer.position,
        "status": "FAILED" if layer.fault else "PASSED",
        "reason_code": layer_code(layer) if layer.fault else None,
        "layer_reason_code": next((code for code, _ in codes_of(layer.gate)), None),
        "counts": counts_of(layer.gate),
    }
