"""Reads and judges one pull request, or a stack from the bottom up. It leaves no proof."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import attrs

from gh_address_cr.model.forge import Layer, Snapshot
from gh_address_cr.plugins.providers import ReadsStacks
from gh_address_cr.policy.gate import evaluate
from gh_address_cr.policy.stacks import fingerprint, layers_below, stack_problem
from gh_address_cr.policy.verdict import Demands, GateVerdict
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.activity import phase
from gh_address_cr.support.errors import Failure, FailureKind

LayerFault = Literal["closed", "draft", "queued", "blocked"]


@attrs.frozen
class Proof:
    """The audit summary that a run of the gate wrote."""

    path: Path
    sha256: str
    efficiency_path: Path


@attrs.frozen
class GateResult:
    """The gate's verdict on one pull request, with the read that it rests on."""

    session: Session
    view: View
    verdict: GateVerdict
    demands: Demands
    proof: Proof | None = None  # None in a dry session.

    @property
    def passed(self) -> bool:
        return self.verdict.passed

    @property
    def notes(self) -> tuple[str, ...]:
        unseen = () if self.view.state.opened else ("There is no ledger here, so local findings could not be seen.",)
        return (*unseen, *self.view.notes)


@attrs.frozen
class LayerResult:
    """The verdict on one layer of a stack."""

    position: int
    gate: GateResult
    fault: LayerFault | None


def judge(session: Session, demands: Demands) -> GateResult:
    """Read the forge afresh and judge. It raises rather than judge a failed read, and records nothing."""
    return judge_snapshot(session, _read(session), demands)


def judge_stack(session: Session, demands: Demands) -> list[LayerResult]:
    """Each unmerged layer up to this one. A pull request in no stack is a stack of one."""
    top = _read(session)
    if problem := stack_problem(top, needed=True):
        raise problem
    below = [layer for layer in layers_below(top) if layer.state != "merged"]
    snapshots = _read_layers(session, below)
    if any(not s.stack or not top.stack or fingerprint(s.stack) != fingerprint(top.stack) for s in snapshots):
        message = "The stack changed during the run."
        raise Failure(
            "STACK_CONTEXT_STALE", message, "Run it again.", kind=FailureKind.STACK, waiting_on="stack_refresh"
        )
    results = [judge_snapshot(_member(session, layer), s, demands) for layer, s in zip(below, snapshots, strict=True)]
    results.append(judge_snapshot(session, top, demands))
    listed = {layer.target.number: layer for layer in (top.stack.layers if top.stack else ())}
    return [_layer_result(result, listed.get(result.view.target.number)) for result in results]


def judge_snapshot(session: Session, snapshot: Snapshot, demands: Demands) -> GateResult:
    phase("gate")
    session.ledger.catch_up()
    view = session.take(snapshot)
    verdict = evaluate(view.items, view.snapshot, view.state, demands)
    return GateResult(session, view, verdict, verdict.demands)


def _read(session: Session) -> Snapshot:
    phase("read")
    return session.provider.read(session.target, rules=True)


def _read_layers(session: Session, layers: Sequence[Layer]) -> Sequence[Snapshot]:
    if layers and isinstance(session.provider, ReadsStacks):
        return session.provider.read_layers([layer.target for layer in layers])
    return [session.provider.read(layer.target, rules=True) for layer in layers]


def _member(session: Session, layer: Layer) -> Session:
    try:
        return Session(session.app, layer.target, dry=session.dry)
    except Failure as failure:
        message = f"{layer.target}: {failure.message}"
        raise failure.but(code="STACK_MEMBER_SESSION_INVALID", message=message) from failure


def _layer_result(result: GateResult, layer: Layer | None) -> LayerResult:
    change = result.view.snapshot.change
    faults: dict[LayerFault, object] = {
        "closed": change.state == "closed",
        "draft": change.is_draft,
        "queued": layer and layer.queue_state,
        "blocked": not result.passed,
    }
    return LayerResult(layer.position if layer else 1, result, next((f for f, holds in faults.items() if holds), None))
