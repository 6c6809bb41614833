"""The final gate: it judges a fresh read, and leaves a proof."""

import re

import attrs

from gh_address_cr.policy.verdict import Demands
from gh_address_cr.prove.audit import write_proof
from gh_address_cr.prove.efficiency import Efficiency, measure
from gh_address_cr.prove.gate_run import GateRun
from gh_address_cr.prove.gating import GateResult, LayerResult, Proof, judge, judge_snapshot, judge_stack
from gh_address_cr.session.recording import use_case
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import bad_input
from gh_address_cr.timing.events import host_events
lazy from gh_address_cr.prove.thread_rows import read_threads


@attrs.frozen(kw_only=True)
class GateRequest:
    """The options of `final-gate`."""

    demands: Demands = attrs.Factory(Demands)
    stack: bool = False  # Judge each layer up to this one.
    snapshot: str | None = None  # A file to take the threads from. The result is then no proof.
    archive: bool = True  # Keep a copy of a passing proof.
    audit_id: str = "default"  # The name of that copy.
    host_telemetry: str | None = None  # A file of the agent host's events.

    def __attrs_post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,99}", self.audit_id, re.ASCII):
            remedy = "Use letters, digits, `.`, `_` and `-`."
            raise bad_input("INVALID_ARGUMENTS", f"{self.audit_id!r} is no audit id.", remedy)


@attrs.frozen(kw_only=True)
class GateReport:
    """All that one run of `final-gate` found and wrote."""

    run: GateRun
    proof: Proof
    efficiency: Efficiency
    host_problem: str | None  # The first thing that is wrong with the host's events.


@use_case("final-gate")
def final_gate(session: Session, request: GateRequest) -> GateReport:
    """It raises rather than judge a failed read."""
    run = _run(session, request)
    host = None if request.host_telemetry is None else host_events(request.host_telemetry)
    efficiency = measure([result.session for result in run.results], host)
    proof = write_proof(session, run, efficiency, request.audit_id, archive=request.archive)
    problem = host.problems[0] if host and host.problems else None
    return GateReport(run=run, proof=proof, efficiency=efficiency, host_problem=problem)


def gate(session: Session, demands: Demands | None = None) -> GateResult:
    """The final gate on one pull request. A dry session gets no proof."""
    demands = demands or Demands()
    if session.dry:
        return judge(session, demands)
    report = final_gate(session, GateRequest(demands=demands))
    return attrs.evolve(report.run.selected, proof=report.proof)


def gate_stack(session: Session, demands: Demands) -> list[LayerResult]:
    """The final gate on each unmerged layer up to this one. They share one proof."""
    if session.dry:
        return judge_stack(session, demands)
    report = final_gate(session, GateRequest(demands=demands, stack=True))
    return [attrs.evolve(layer, gate=attrs.evolve(layer.gate, proof=report.proof)) for layer in report.run.layers]


def demands_from(
    *,
    require_checks: bool = False,
    require_required_checks: bool = False,
    ignore_checks: bool = False,
    require_verified: bool = False,
    allow_pending: bool = False,
    require_mergeable: bool = False,
) -> Demands:
    """What these flags of the command line and of MCP ask for."""
    if require_checks + require_required_checks + ignore_checks > 1:
        message = "--require-checks, --require-required-checks and --ignore-checks exclude each other."
        raise bad_input("INVALID_ARGUMENTS", message)
    demands = Demands(verified=require_verified, allow_pending=allow_pending, mergeable=require_mergeable)
    if require_checks or require_required_checks:
        return attrs.evolve(demands, checks="all" if require_checks else "required")
    return attrs.evolve(demands, checks="none") if ignore_checks else demands


def _run(session: Session, request: GateRequest) -> GateRun:
    if request.stack:
        layers = judge_stack(session, request.demands)
        return GateRun(results=[layer.gate for layer in layers], layers=layers)
    if not request.snapshot:
        return GateRun(results=[judge(session, request.demands)])
    threads = read_threads(request.snapshot)
    made_up = attrs.evolve(session.provider.read(session.target, rules=True), threads=threads)
    rehearsal = Session(session.app, session.target, dry=True)
    return GateRun(results=[judge_snapshot(rehearsal, made_up, request.demands)], is_proof=False)
