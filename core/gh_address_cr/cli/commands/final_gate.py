"""`final-gate`."""

import json
import re
from collections.abc import Sequence
from typing import Any

import attrs
import click

from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.model.forge import Comment, Thread
from gh_address_cr.output.gate_output import gate_document, gate_text
from gh_address_cr.policy.gate import Demands
from gh_address_cr.prove.audit import write_proof
from gh_address_cr.prove.efficiency import measure
from gh_address_cr.prove.gate_run import GateRun
from gh_address_cr.prove.gating import gate, gate_stack, judge_snapshot
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import BAD_INPUT, BLOCKED, Failure, bad_input
from gh_address_cr.support.inputs import read_text
from gh_address_cr.telemetry.events import host_events

_LOCAL_FAULTS = ("STATE_", "LEDGER_", "STACK_", "FINAL_GATE_")


@click.command("final-gate")
@target_argument()
@click.option("--require-checks", is_flag=True, help="Every check must have finished, green, on this head.")
@click.option("--require-required-checks", is_flag=True, help="Every required check must have.")
@click.option("--ignore-checks", is_flag=True, help="Pass even if a required check has failed.")
@click.option("--require-verified", is_flag=True, help="Refuse fixes whose validation was only reported.")
@click.option("--stack", is_flag=True, help="Gate each layer from the bottom of the stack up to this one.")
@click.option("--auto-clean/--no-auto-clean", default=True, help="Archive a copy of a passing proof.")
@click.option("--audit-id", default="default", metavar="ID", help="The name of the archived proof.")
@click.option("--snapshot", metavar="FILE", help="Take the threads from a file. The result is no proof.")
@click.option("--host-telemetry", metavar="FILE|-", help="Add the agent host's events to the efficiency report.")
@pass_invocation
def final_gate(
    invocation: Invocation,
    /,
    words: Sequence[str],
    stack: bool,
    auto_clean: bool,
    audit_id: str,
    snapshot: str | None,
    host_telemetry: str | None,
    **flags: bool,
) -> int:
    """Read the forge afresh, and prove that all feedback has been handled.

    \b
    Example:
      gh-address-cr final-gate acme/widgets 7 --require-required-checks
    """
    demands = _demands(**flags)
    if stack and snapshot:
        raise click.UsageError("--stack and --snapshot exclude each other.")
    if not re.fullmatch(r"\w[\w.-]{0,99}", audit_id, re.ASCII):
        raise bad_input("INVALID_ARGUMENTS", f"{audit_id!r} is no audit id.", "Use letters, digits, `.`, `_` and `-`.")
    session = invocation.open(words)
    try:
        run = _evaluate(session, demands, stack, snapshot)
    except Failure as failure:
        return _cannot_evaluate(invocation, failure, stack)
    host = None if host_telemetry is None else host_events(host_telemetry)
    if host and host.problems:
        invocation.warn(f"--host-telemetry: {host.problems[0]} The verdict does not depend on it.")
    efficiency = measure([result.session for result in run.results], host)
    proof = write_proof(session, run, efficiency, audit_id, archive=auto_clean)
    document = gate_document(run, proof, efficiency)
    invocation.emit(document, lambda: gate_text(run, document, proof), prose=True)
    if not run.passed:
        invocation.warn(f"Gate FAILED: {document['reason_code']}")
    return 0 if run.passed else BLOCKED


def _demands(
    require_checks: bool, require_required_checks: bool, ignore_checks: bool, require_verified: bool
) -> Demands:
    if require_checks + require_required_checks + ignore_checks > 1:
        raise click.UsageError("--require-checks, --require-required-checks and --ignore-checks exclude each other.")
    if require_checks or require_required_checks:
        return Demands(checks="all" if require_checks else "required", verified=require_verified)
    return Demands(checks="none" if ignore_checks else "failed", verified=require_verified)


def _evaluate(session: Session, demands: Demands, stack: bool, snapshot: str | None) -> GateRun:
    if stack:
        layers = gate_stack(session, demands)
        return GateRun(results=[layer.gate for layer in layers], layers=layers)
    if not snapshot:
        return GateRun(results=[gate(session, demands)])
    threads = _threads_from(snapshot)
    made_up = attrs.evolve(session.provider.read(session.target, rules=True), threads=threads)
    rehearsal = Session(session.app, session.target, dry=True)
    return GateRun(results=[judge_snapshot(rehearsal, made_up, demands)], is_proof=False)


def _cannot_evaluate(invocation: Invocation, failure: Failure, stack: bool) -> int:
    is_set_up = failure.status == "FAILED" and "retry_at" not in failure.details  # Such as a missing token.
    if failure.exit_code != BAD_INPUT and not is_set_up and not failure.code.startswith(_LOCAL_FAULTS):
        failure.details["cause_reason_code"] = failure.code
        failure.code, failure.status = "FINAL_GATE_EVALUATION_FAILED", "BLOCKED"
    failure.details |= {"gate_scope": "final", "failure_codes": [failure.code]}
    if stack:
        failure.details |= {"completion_scope": "stack_segment", "stack_merge_readiness": "unknown"}
    invocation.failure_status = "BLOCKED"
    if invocation.mode == "machine":
        raise failure
    invocation.failure = failure
    lines = ("Final gate BLOCKED", f"Gate FAILED: {failure.message}", f"Next action: {failure}")
    invocation.say("\n".join((*lines, f"reason_code={failure.code}", f"exit_code={failure.exit_code}")))
    invocation.warn(lines[1])
    return failure.exit_code


def _threads_from(file: str) -> tuple[Thread, ...]:
    code = "FINAL_GATE_INPUT_INVALID"
    text = read_text(file, code, missing="FINAL_GATE_INPUT_MISSING")
    try:
        try:
            rows = json.loads(text)
        except ValueError:
            rows = [json.loads(line) for line in text.splitlines() if line.strip()]
        return tuple(map(_thread, rows.get("threads", [rows]) if isinstance(rows, dict) else rows))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        remedy = "Give the `threads` rows of `address`, as JSON or one to a line."
        raise bad_input(code, f"{file} holds no thread rows: {error!r}.", remedy) from error


def _thread(row: dict[str, Any]) -> Thread:
    name = str(row.get("thread_id") or row["id"])
    comments = [Comment(id=name, author=None, body=str(row.get("body") or ""))]
    if row.get("reply_evidence") or row.get("reply_evidence_present") or row.get("viewer_replied"):
        comments.append(Comment(id=f"{name}:reply", author=None, body="", mine=True))
    resolved = row.get("is_resolved", row.get("isResolved")) is True
    return Thread(id=name, path=str(row.get("path") or ""), comments=tuple(comments), resolved=resolved)
