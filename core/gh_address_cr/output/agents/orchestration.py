"""Every outcome of `agent orchestrate` is one small JSON document."""

from pathlib import Path

from gh_address_cr.model.forge import Target
from gh_address_cr.model.leases import Lease
from gh_address_cr.output import wire
from gh_address_cr.output.agents.handouts import handout
from gh_address_cr.output.publication import remaining
from gh_address_cr.output.shown import Shown
from gh_address_cr.session.session import View
from gh_address_cr.support.errors import BAD_INPUT, Failure, FailureKind
from gh_address_cr.support.text import redact


def render_outcome(target: Target | None, status: str, code: str, message: str, **more: object) -> Shown:
    document = {"status": status, "reason_code": code, "next_action": "PROCEED", "message": message}
    return Shown(document | wire.names(target) | more, f"{status} {code}: {message}")


def render_stop(target: Target | None, failure: Failure) -> Shown:
    """To have no work just now is no fault."""
    advice = redact(str(failure))
    then = failure.details.get("next_action", "RETRY" if failure.kind is FailureKind.STACK else "HALT")
    if failure.kind is FailureKind.NO_WORK:
        return render_outcome(target, str(failure.status), failure.code, advice, next_action=then)
    shown = render_outcome(target, "FAILED", failure.code, advice, next_action=then)
    return shown._replace(exit_code=BAD_INPUT, warnings=[advice], failure=failure)


def render_dispatch(workspace: Path, view: View, lease: Lease | None) -> Shown:
    if not lease:
        return render_outcome(view.target, "SUCCESS", "QUEUE_EMPTY", remaining(view)["next_action"])
    [request], files = handout(workspace, view, [lease])
    receipt = {"item_id": lease.item, "agent_id": lease.agent, "lease_id": lease.id, "request_id": lease.request_id}
    packet = {
        "schema_version": "worker-packet.v2",
        "delivery_token": lease.delivery,
        "action_request": request,
        "response_path": request["response_skeleton_path"],
        "dispatch_receipt": {"schema_version": "dispatch-receipt.v2", "delivery_token": lease.delivery, **receipt},
    }
    message = f"Dispatched {lease.item} under the token {lease.delivery}. Fill in {packet['response_path']}"
    return render_outcome(view.target, "DISPATCHED", "NEW_TASK", message, packet=packet)._replace(files=files)
