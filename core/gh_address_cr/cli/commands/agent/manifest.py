"""`agent manifest`."""

import click

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.agents import PROTOCOL, ROLES
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation

_ACTIONS = "review produce_findings triage classify resolve evidence clarify defer reject verify publish gate"
_INPUT_FORMATS = ("action_request", "finding", "github_thread", "evidence_profile", "workflow_decision")
_OUTPUT_FORMATS = (
    "action_response.v1",
    "batch_action_response.v1",
    "batch_action_response_skeleton.v1",
    "evidence_record.v1",
    "evidence_profile.v1",
    "gate_report.v1",
    "dispatch_receipt.v2",
    "worker_packet.v2",
    "work_item_boundary.v1",
    "workflow_decision.v1",
)
# The number that an agent may count on. It is refused no lease for holding more.
_PARALLEL_CLAIMS = 2


@click.command()
@output_flags
@pass_invocation
def manifest(invocation: Invocation) -> None:
    """Print what this runtime can do.

    \b
    Example:
      gh-address-cr agent manifest
    """
    ctx = click.get_current_context().find_root()
    assert isinstance(ctx.command, click.Group)
    invocation.emit(
        {
            "status": "MANIFEST_READY",
            "schema_version": PROTOCOL,
            "runtime_package": PROGRAM,
            "runtime_version": __version__,
            "agent_id": f"{PROGRAM}-runtime",
            "protocol_versions": [PROTOCOL],
            "supported_protocol_versions": [PROTOCOL],
            "supported_skill_contract_versions": [PROTOCOL],
            "constraints": {"max_parallel_claims": _PARALLEL_CLAIMS},
            "public_commands": sorted(ctx.command.list_commands(ctx)),
            "roles": ROLES,
            "actions": _ACTIONS.split(),
            "input_formats": [f"{name}.v1" for name in _INPUT_FORMATS],
            "output_formats": _OUTPUT_FORMATS,
        }
    )
