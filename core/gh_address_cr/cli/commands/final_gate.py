"""`final-gate`."""

from collections.abc import Sequence

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument, usage_errors
from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.output.gate_output import render_gate, render_gate_failure
lazy from gh_address_cr.prove import proving


@click.command("final-gate")
@target_argument()
@click.option("--require-checks", is_flag=True, help="Judge every check, required or not. One must really pass.")
@click.option("--require-required-checks", is_flag=True, help="At least one required check must really pass.")
@click.option("--ignore-checks", is_flag=True, help="Leave checks out.")
@click.option("--allow-pending", is_flag=True, help="Pass while checks, review bots or the merge state are pending.")
@click.option("--require-mergeable", is_flag=True, help="Fail while a person must act, as for a missing approval.")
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
    """Read the forge afresh, and prove that nothing is left for you to do.

    \b
    Example:
      gh-address-cr final-gate acme/widgets 7 --require-mergeable
    """
    invocation.connect(words)
    with usage_errors():
        demands = proving.demands_from(**flags)
    if stack and snapshot:
        raise click.UsageError("--stack and --snapshot exclude each other.")
    request = proving.GateRequest(
        demands=demands,
        stack=stack,
        snapshot=snapshot,
        archive=auto_clean,
        audit_id=audit_id,
        host_telemetry=host_telemetry,
    )
    session = invocation.open(words)
    try:
        return invocation.show(render_gate(proving.final_gate(session, request)))
    except Failure as failure:
        return invocation.show(render_gate_failure(failure, session.target, stack=stack))
