"""Every outcome of `agent orchestrate` is one small JSON document."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict, Unpack

from gh_address_cr.agents.formats import ActionRequest
from gh_address_cr.model.leases import Lease
from gh_address_cr.model.names import Target
from gh_address_cr.output.agents.handouts import handout
from gh_address_cr.output.agents.leases import lease_names
from gh_address_cr.output.publication import remaining
from gh_address_cr.output.shapes import (
    LeaseNames,
)
from gh_address_cr.output.shown import Shown
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import BAD_INPUT, Failure, FailureKind
from gh_address_cr.support.text import redact

Then = Literal["PROCEED", "RETRY", "HALT", "HANDOFF"]


class DispatchReceipt(LeaseNames):
    """Who an item was dispatched to. The response must bear this `agent_id`."""

    schema_version: Literal["dispatch-receipt.v2"]
    delivery_token: str


class WorkerPacket(TypedDict):
    """All that a worker needs for one item."""

    schema_version: Literal["worker-packet.v2"]
    delivery_token: str
    action_request: Annotated[dict[str, Any], ActionRequest]
    response_path: str
    dispatch_receipt: DispatchReceipt


class PlannedStep(TypedDict):
    item_id: str | None
    command: str
    github_side_effect: bool


class Progress(TypedDict, total=False):
    run_id: str
    active_dispatches: int
    queued_items: int
    packet: WorkerPacket
    steps: list[PlannedStep]


class Orchestration(Progress):
    """The output of `agent orchestrate`, failures included."""

    status: str
    reason_code: str
    next_action: Then
    message: str
    repo: str | None
    pr_number: str | None


def render_outcome(
    target: Target | None, status: str, code: str, message: str, then: Then = "PROCEED", **more: Unpack[Progress]
) -> Shown:
    document: Orchestration = {
        "status": status,
        "reason_code": code,
        "next_action": then,
        "message": message,
        "repo": target.repository.name if target else None,
        "pr_number": target.number if target else None,
        **more,
    }
    return Shown(document, f"{status} {code}: {message}")


def render_plan(target: Target, plan: Iterable[tuple[str | None, str]]) -> Shown:
    steps = [PlannedStep(item_id=item, command=name, github_side_effect=name == "agent publish") for item, name in plan]
    return render_outcome(target, "PLAN_ONLY", "AUTOPILOT_PLAN_READY", f"Steps left: {len(steps)}.", steps=steps)


def render_stop(target: Target | None, failure: Failure) -> Shown:
    """To have no work just now is no fault."""
    advice = redact(str(failure))
    then = failure.details.get("next_action", "RETRY" if failure.kind is FailureKind.STACK else "HALT")
    if failure.kind is FailureKind.NO_WORK:
        return render_outcome(target, str(failure.status), failure.code, advice, then)
    shown = render_outcome(target, "FAILED", failure.code, advice, then)
    return shown._replace(exit_code=BAD_INPUT, warnings=[advice], failure=failure)


def render_dispatch(workspace: Path, view: View, lease: Lease | None) -> Shown:
    if not lease:
        return render_outcome(view.target, "SUCCESS", "QUEUE_EMPTY", remaining(view)["next_action"])
    [request], files = handout(workspace, view, [lease])
    receipt: DispatchReceipt = {
        "schema_version": "dispatch-receipt.v2",
        "delivery_token": lease.delivery or "",
        **lease_names(lease),
    }
    packet: WorkerPacket = {
        "schema_version": "worker-packet.v2",
        "delivery_token": receipt["delivery_token"],
        "action_request": request,
        "response_path": request["response_skeleton_path"],
        "dispatch_receipt": receipt,
    }
    message = f"Dispatched {lease.item} under the token {lease.delivery}. Fill in {packet['response_path']}"
    return render_outcome(view.target, "DISPATCHED", "NEW_TASK", message, packet=packet)._replace(files=files)
