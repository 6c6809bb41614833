"""What this installation is: `version`, `plugins` and `agent manifest`."""

import click

from gh_address_cr import API_VERSION, PROGRAM, __version__
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation

PROTOCOL = "1.1"
_INPUT_FORMATS = ("action_request", "finding", "github_thread", "evidence_profile", "workflow_decision")
_OUTPUT_FORMATS = (
    "action_response",
    "batch_action_response",
    "batch_action_response_skeleton",
    "evidence_record",
    "evidence_profile",
    "gate_report",
    "work_item_boundary",
    "workflow_decision",
)
_ROLES = "coordinator review_producer triage fixer verifier publisher gatekeeper"
_ACTIONS = "review produce_findings triage classify resolve evidence clarify defer reject verify publish gate"


@click.command()
@output_flags
def version() -> None:
    """Print the version.

    \b
    Example:
      gh-address-cr version
    """
    click.echo(f"{PROGRAM} {__version__}")


@click.command()
@output_flags
@pass_invocation
def plugins(invocation: Invocation) -> None:
    """List the plugins, their packages and what they offer.

    \b
    Example:
      gh-address-cr plugins --human
    """
    loaded = invocation.plugins
    offers: dict[str, dict[str, list[str]]] = {plugin.name: {} for plugin in loaded.found}
    for hook in ("providers", "sinks", "producers", "readers", "commands"):
        for name, offered in loaded.call(hook, context=invocation.app.context):
            offers[name][hook] = list(offered)
    rows, lines = [], []
    for name, package in loaded.found:
        origin = {"package": package and package.name, "version": package and package.version}
        problem = loaded.problems.get(name)
        rows.append({"name": name, **origin, "loaded": not problem, "problem": problem, **offers[name]})
        what = "; ".join(f"{hook}: {', '.join(names)}" for hook, names in offers[name].items())
        lines.append(f"{name} ({origin['package']} {origin['version']}): {f'skipped, {problem}' if problem else what}")
    invocation.emit({"status": "PLUGINS_READY", "api_version": API_VERSION, "plugins": rows}, "\n".join(lines))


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
            "constraints": {"max_parallel_claims": 2},
            "public_commands": sorted(ctx.command.list_commands(ctx)),
            "roles": _ROLES.split(),
            "actions": _ACTIONS.split(),
            "input_formats": [f"{name}.v1" for name in _INPUT_FORMATS],
            "output_formats": [*(f"{name}.v1" for name in _OUTPUT_FORMATS), "dispatch_receipt.v2", "worker_packet.v2"],
        }
    )
