"""`adapter check-runtime`."""

from pathlib import Path

import click

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.agents import PROTOCOL, runtime
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.support.errors import BLOCKED


@click.command("check-runtime")
@click.option(
    "--requirements",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help=f"A skill's folder, or its {runtime.FILE}. Default: every installed skill.",
)
@output_flags
@pass_invocation
def check_runtime(invocation: Invocation, requirements: Path | None) -> int:
    """Check that this runtime is what the installed skill needs.

    \b
    Example:
      gh-address-cr adapter check-runtime --requirements ~/.claude/skills/gh-address-cr
    """
    context = invocation.app.context
    project = context.checkout.root if context.checkout else context.cwd
    paths = [requirements] if requirements else runtime.installed_skills(context.env, project)
    skills = {path: runtime.read_requirements(path) for path in paths}
    faults = [(path, *fault) for path, wanted in skills.items() for fault in runtime.unmet(wanted)]
    judged = skills[faults[0][0]] if faults else next(iter(skills.values()), None)
    needs = " ".join(f"{path} needs {what}." for path, _, what in faults)
    remedy = f"{needs} Upgrade {PROGRAM}, or install its own skill with `{PROGRAM} skill install`." if faults else None
    document = {
        "status": "incompatible" if faults else "compatible",
        "reason_code": faults[0][1] if faults else "RUNTIME_COMPATIBLE",
        "runtime_package": PROGRAM,
        "runtime_version": __version__,
        "minimum_runtime_version": judged.minimum_runtime_version if judged else __version__,
        "supported_protocol_versions": [PROTOCOL],
        "supported_skill_contract_versions": [PROTOCOL],
        "entrypoints": runtime.ENTRYPOINTS,
        "checked": list(map(str, paths)),
        "remediation": remedy,
        "exit_code": BLOCKED if faults else 0,
    }
    fine = f"It suits {', '.join(map(str, paths))}." if paths else "No installed skill was found."
    invocation.emit(document, f"{PROGRAM} {__version__}: {remedy or fine}")
    return BLOCKED if faults else 0
