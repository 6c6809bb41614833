"""`adapter check-runtime`."""

from pathlib import Path

import click

from gh_address_cr.agents import runtime
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.output.installation import render_runtime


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
    return invocation.show(render_runtime(runtime.check(invocation.app.context, requirements)))
