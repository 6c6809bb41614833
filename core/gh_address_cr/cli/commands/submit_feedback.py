"""`submit-feedback`: a report about this tool, filed only where the user says."""

from typing import Any

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.agents import feedback
lazy from gh_address_cr.output.agents.feedback import render_feedback

_CATEGORIES = ("workflow-gap", "tooling-bug", "docs-gap", "integration-gap", "other")
_SECTIONS = ("category", "summary", "expected", "actual", "notes")
_FACTS = (
    "source-command",
    "failing-command",
    "exit-code",
    "status",
    "reason-code",
    "waiting-on",
    "run-id",
    "audit-id",
    "skill-version",
    "agent",
)


def _fact_options(command: Any) -> Any:
    for name in reversed(_FACTS):
        command = click.option(f"--{name}", default="", help="Listed as context.")(command)
    return command


@click.command("submit-feedback")
@click.option("--category", required=True, type=click.Choice(_CATEGORIES, case_sensitive=False))
@click.option("--title", required=True)
@click.option("--summary", required=True)
@click.option("--expected", required=True, help="What should have happened.")
@click.option("--actual", required=True, help="What happened.")
@click.option("--notes", default="")
@_fact_options
@click.option("--artifact", "artifacts", multiple=True, metavar="PATH", help="Only its file name is listed.")
@click.option("--using-repo", metavar="OWNER/REPO", help="The repository under review. Its name is masked.")
@click.option("--using-pr", metavar="NUMBER", help="Add that session's status and counts.")
@click.option("--target-repo", metavar="OWNER/REPO", help="Where to file it. With none, the draft is printed.")
@click.option("--cooldown-hours", type=click.FloatRange(0), default=24, help="Rest after the same issue was closed.")
@click.option("--dry-run", is_flag=True, help="Only print the draft.")
@output_flags
@pass_invocation
def submit_feedback(invocation: Invocation, /, target_repo: str | None, dry_run: bool, **given: Any) -> int:
    """Draft an issue about this tool, with secrets, emails, paths and your repository's name masked.

    \b
    Example:
      gh-address-cr submit-feedback --category docs-gap --title 'No word on stacks' --summary 'I looked for it' \\
          --expected 'A page' --actual 'None'
    """
    if given["using_pr"] and not given["using_repo"]:
        raise click.UsageError("--using-pr needs --using-repo.")
    if blank := [name for name in ("title", "summary", "expected", "actual") if not given[name].strip()]:
        raise click.UsageError(f"--{blank[0]} is blank.")
    facts = {name: given[name.replace("-", "_")] for name in _FACTS}
    sections = {name.title(): given[name] for name in _SECTIONS}
    using = feedback.Using(given["using_repo"], given["using_pr"], given["artifacts"])
    draft = feedback.report(invocation.app, given["title"], sections, facts, using)
    if dry_run or not target_repo:
        return invocation.show(render_feedback(draft, target_repo, feedback.Filing("dry-run")))
    try:
        filing = feedback.file(invocation.app, target_repo, draft, given["cooldown_hours"])
    except Failure as failure:
        return invocation.show(render_feedback(draft, target_repo, feedback.Filing("failed"), failure))
    return invocation.show(render_feedback(draft, target_repo, filing))
