"""What the gate shows, and its text."""

from collections.abc import Iterator
from functools import partial

from gh_address_cr.model.names import Target
from gh_address_cr.model.reasons import Move
from gh_address_cr.output.failures import render_failure
from gh_address_cr.output.gate_document import MOST_ADVISORY, GateDocument, InTheWay, gate_document, in_the_way
from gh_address_cr.output.screen import blocker_line, some_of
from gh_address_cr.output.shown import Shown
from gh_address_cr.policy.suggest import command
from gh_address_cr.prove.gate_run import GateRun
from gh_address_cr.prove.gating import Proof
from gh_address_cr.prove.proving import GateReport
from gh_address_cr.support.errors import BAD_INPUT, Failure, FailureKind

_OUR_SIDE = (FailureKind.SET_UP, FailureKind.DAMAGED, FailureKind.BUSY, FailureKind.STACK)
# Scripts look for each of the other counts, even at 0.
_OPTIONAL_COUNTS = ("unanswered_feedback_count", "unread_feedback_count", "advisory_items_count")
_MERGEABLE = {True: "yes", False: "no", None: "the forge does not say"}
_MOVES = {Move.OURS: "ours", Move.MACHINE: "a machine's", Move.PERSON: "a person's"}


def render_gate(report: GateReport) -> Shown:
    """What `final-gate` prints."""
    run, document = report.run, gate_document(report.run, report.proof, report.efficiency)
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


def _text(run: GateRun, document: GateDocument, proof: Proof) -> str:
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
        lines += _blocker_lines(in_the_way(run, result), bool(run.layers))
    lines.append(f"Mergeable: {_MERGEABLE[run.mergeable]}." + (f" The move is {_MOVES[run.move]}." if run.move else ""))
    if run.move or not run.passed:
        lines.append(f"Next action: {document['next_action']}")
    if advisory := [item.name for result in run.results for item in result.verdict.advisory]:
        lines.append(f"Advisory, not blocking: {some_of(advisory[:MOST_ADVISORY], len(advisory[MOST_ADVISORY:]))}")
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


def _blocker_lines(named: InTheWay, is_stack: bool) -> Iterator[str]:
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
