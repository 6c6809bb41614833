"""The audit summary: a gate's result as a file, tied into the ledger by its SHA-256."""

import hashlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from gh_address_cr import __version__
from gh_address_cr.ledger.events import Gated
from gh_address_cr.ledger.state import now
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.policy.gate import evidence_of
from gh_address_cr.policy.replies import describe
from gh_address_cr.policy.verdict import Blocker
from gh_address_cr.prove.efficiency import Efficiency, EfficiencyReport
from gh_address_cr.prove.gate_run import GateRun
from gh_address_cr.prove.gating import GateResult, Proof
from gh_address_cr.session.session import Session
from gh_address_cr.support.state_files import make_folder, unwritable, write_file
from gh_address_cr.support.text import code_span, json_text, visible

AUDIT_FORMAT = "audit_summary.v2"


def write_proof(session: Session, run: GateRun, efficiency: Efficiency, audit_id: str, *, archive: bool) -> Proof:
    name = "stack-audit-summary.md" if run.layers else "audit_summary.md"
    text = visible(_summary(session, run, efficiency, audit_id))
    folders = [session.workspace]
    if archive and run.passed and run.is_proof:
        folders.append(_archive_folder(session, audit_id))
    for folder in folders:
        report = folder / "efficiency-report.json"
        write_file(report, json_text(EfficiencyReport(**efficiency.report, report_artifact=str(report)), indent=2))
        path = write_file(folder / name, text)
    sha256 = hashlib.sha256(text.encode()).hexdigest()
    for result in run.results if run.is_proof else ():
        result.session.ledger.record(Gated(passed=result.passed, head=result.view.snapshot.change.head, sha256=sha256))
    return Proof(path, sha256, report)


def _archive_folder(session: Session, audit_id: str) -> Path:
    root = session.app.context.store.root
    parent = make_folder(root, root / "archive" / session.log_name)
    for number in itertools.count():
        folder = parent / (f"{audit_id}-{number}" if number else audit_id)
        try:
            folder.mkdir(mode=0o700)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise unwritable(folder, error) from error
    return folder


def _summary(session: Session, run: GateRun, efficiency: Efficiency, audit_id: str) -> str:
    target, demands = run.selected.view.target, run.selected.demands
    fields = {
        "format": AUDIT_FORMAT,
        "repo": target.repository.name,
        "pr": target.number,
        "target": target.url,
        "run_id": audit_id,
        "final_gate_status": "ok" if run.passed else "failed",
        "reason_code": run.codes[0][0] if run.codes else "PASSED",
        "proof": "yes" if run.is_proof else "no, the threads came from a snapshot file",
        "scope": "stack_segment" if run.layers else "pull_request",
        "heads": " ".join(f"{r.view.target.number}={r.view.snapshot.change.head}" for r in run.results),
        "checks": demands.checks,
        "require_verified": "yes" if demands.verified else "no",
        "allow_pending": "yes" if demands.allow_pending else "no",
        "require_mergeable": "yes" if demands.mergeable else "no",
        "mergeable": {True: "yes", False: "no", None: "unknown"}[run.mergeable],
        "whose_move": run.move or "nobody",
        "checked_at": now(),
        "tool_version": __version__,
        "ledger_events": session.ledger.position,
        "ledger_hash": session.ledger.hash or "none",
        **run.counts,
        "telemetry_coverage_label": efficiency.report["coverage_label"],
    }
    lines = ["# Audit summary", "", *(f"- {key}: {value}" for key, value in fields.items())]
    for result in run.results:
        lines += ["", f"## {code_span(str(result.view.target))}", "", *_entries(result)]
    return "\n".join(lines) + "\n"


def _entries(result: GateResult) -> Iterator[str]:
    yield from (f"* Note: {code_span(note)}" for note in result.notes)
    yield from (f"* Blocks: {_blocking(blocker)}" for blocker in result.verdict.blockers)
    yield from (f"* Awaited: {code_span(blocker.message)}" for blocker in result.verdict.awaited)
    yield from (f"* Advisory: {_named(item)}" for item in result.verdict.advisory)
    for item in result.view.items:
        if item.standing is Standing.SETTLED:
            yield f"* Settled: {_named(item)}: {'; '.join(_how(item, result))}"
    if not result.view.items:
        yield "* There was no feedback."


def _blocking(blocker: Blocker) -> str:
    """A message may hold other people's names for things, unless it is about feedback."""
    if blocker.item and not blocker.item.problem:
        return f"{_named(blocker.item)} {blocker.message}"
    return code_span(str(blocker))


def _named(item: Item) -> str:
    return " ".join(filter(None, (item.alias, code_span(item.id), item.place and code_span(item.place))))


def _how(item: Item, result: GateResult) -> Iterator[str]:
    marker = item.answer.decision.marker if item.answer else item.marker
    if marker and marker.decision:
        yield code_span(" ".join(filter(None, (marker.decision, marker.commit))))
    else:
        yield "answered by hand" if item.reply else "resolved by its reviewer"
    if evidence := evidence_of(item, result.view.state):
        yield from map(describe, evidence.validations)
    elif marker and marker.evidence:
        yield f"evidence {code_span(marker.evidence)}"
    if item.reply and item.reply.url:
        yield f"reply <{item.reply.url}>"
