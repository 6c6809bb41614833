"""`agent next`."""

from collections.abc import Sequence
from datetime import datetime

import click

from gh_address_cr.agents import ROLES, claiming, leasing
from gh_address_cr.agents.arguments import paths
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.output.agents.claims import render_batch, render_claim
from gh_address_cr.output.agents.leases import explaining


@click.command("next")
@target_argument()
@click.option("--role", type=click.Choice(ROLES, case_sensitive=False), help="Lease one item in this role.")
@click.option("--item-id", metavar="ITEM", help="This item, not the most urgent.")
@click.option("--batch", is_flag=True, help="Lease every thread that is to be fixed.")
@options.files_option
@options.agent_option
@options.now_option
@pass_invocation
def next_item(
    invocation: Invocation,
    words: Sequence[str],
    role: str | None,
    item_id: str | None,
    batch: bool,
    files: Sequence[str],
    agent_id: str,
    now: datetime,
) -> None:
    """Lease work for an hour, and get its request and a response to fill in.

    \b
    Example:
      gh-address-cr agent next acme/widgets 7 --role fixer --agent-id a1
      gh-address-cr agent next acme/widgets 7 --batch --files app.py --agent-id a1
    """
    if batch == bool(role) or (item_id if batch else files):
        raise click.UsageError("Give either --role, perhaps with --item-id, or --batch, perhaps with --files.")
    invocation.failure_status = "REQUEST_REJECTED"
    session = invocation.open(words, existing=True)
    with explaining(session, now, agent_id), leasing.desk(session, agent_id, role or "fixer", now) as desk:
        if batch:
            shown = render_batch(session.workspace, claiming.claim_batch(session, desk, paths(files)))
        else:
            shown = render_claim(session.workspace, *claiming.claim_one(session, desk, item_id))
        shown = shown.write_files()  # At the desk, so that two agents never take the same batch file.
    invocation.show(shown)
