"""`active-pr`."""

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
lazy from gh_address_cr.output.upkeep import render_branch
lazy from gh_address_cr.session.targets import connect_early, look_up_branch


@click.command("active-pr")
@click.option("--repo", metavar="OWNER/REPO", help="Default: this checkout's.")
@click.option("--head", metavar="BRANCH", help="Default: the current branch.")
@output_flags
@pass_invocation
def active_pr(invocation: Invocation, repo: str | None, head: str | None) -> int:
    """Find a branch's open pull request.

    \b
    Example:
      gh-address-cr active-pr --repo acme/widgets --head guard-loads
    """
    invocation.failure_status = "ACTIVE_PR_LOOKUP_FAILED"
    app = invocation.app
    connect_early(app, name=repo)
    return invocation.show(render_branch(look_up_branch(app, repo, head), repo_given=bool(repo), head_given=bool(head)))
