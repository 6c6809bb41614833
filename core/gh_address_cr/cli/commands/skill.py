"""`skill install`."""

from pathlib import Path

import click

from gh_address_cr.cli.kit import Invocation, LazyGroup, output_flags, pass_invocation
lazy from gh_address_cr.agents.skill import install as install_skill
lazy from gh_address_cr.output.installation import render_skill


@click.command()
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="A folder of skills, such as a project's .claude/skills.",
)
@output_flags
@pass_invocation
def install(invocation: Invocation, folder: Path | None) -> None:
    """Copy the skill to where Codex and Claude Code look: ~/.agents/skills and ~/.claude/skills.

    A different copy that is already there is moved to the state directory.

    \b
    Example:
      gh-address-cr skill install --dir .claude/skills
    """
    invocation.show(render_skill(*install_skill(invocation.env, folder)))


@click.group(cls=LazyGroup, places={"install": install})
@output_flags
def skill() -> None:
    """The skill that teaches a coding agent to use this tool.

    \b
    Example:
      gh-address-cr skill install
    """
