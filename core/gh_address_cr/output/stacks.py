"""The stack that a pull request is in, as JSON."""

from typing import Annotated, Literal, Required, TypedDict

from gh_address_cr.ledger.state import now
from gh_address_cr.model.forge import Layer, Snapshot
from gh_address_cr.output.shapes import Readiness
from gh_address_cr.policy.stacks import fingerprint


class StackMember(TypedDict):
    position: int
    pr_number: str
    state: Annotated[str, ("OPEN", "CLOSED", "MERGED")]
    is_draft: bool
    base_ref_name: str
    head_ref_name: str
    head_oid: str
    merge_queue_state: str | None


class StackFields(TypedDict):
    number: int
    trunk_ref_name: str
    size: int
    selected_position: int
    members: list[StackMember]


class StackContext(TypedDict, total=False):
    schema_version: Required[Literal["stack_context.v1"]]
    availability: Required[Literal["absent", "present", "unavailable", "invalid"]]
    observed_at: Required[str]
    topology_fingerprint: str
    selected_pr: StackMember
    stack: StackFields
    diagnostic: dict[str, str]


class InStack(TypedDict):
    stack_context: StackContext
    stack_merge_readiness: Readiness


def stack_fields(snapshot: Snapshot) -> InStack:
    stack = snapshot.stack
    context: StackContext = {"schema_version": "stack_context.v1", "availability": "absent", "observed_at": now()}
    if stack and stack.problem:
        context |= {
            "availability": stack.problem,
            "diagnostic": {"reason_code": f"STACK_CONTEXT_{stack.problem.upper()}"},
        }
    elif stack:
        members = [_member(layer) for layer in stack.layers]
        selected = next(member for member in members if member["pr_number"] == snapshot.change.target.number)
        context |= {"availability": "present", "topology_fingerprint": fingerprint(stack), "selected_pr": selected}
        context["stack"] = {
            "number": stack.number,
            "trunk_ref_name": stack.trunk,
            "size": len(members),
            "selected_position": selected["position"],
            "members": members,
        }
    readiness: Readiness = "unknown" if stack and stack.problem else "not_evaluated"
    return {"stack_context": context, "stack_merge_readiness": readiness}


def _member(layer: Layer) -> StackMember:
    return {
        "position": layer.position,
        "pr_number": layer.target.number,
        "state": layer.state.upper(),
        "is_draft": layer.is_draft,
        "base_ref_name": layer.base_ref,
        "head_ref_name": layer.head_ref,
        "head_oid": layer.head,
        "merge_queue_state": layer.queue_state,
    }
