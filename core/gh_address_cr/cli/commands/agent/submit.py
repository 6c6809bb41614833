"""`agent submit`."""

from collections.abc import Sequence
from datetime import datetime

import click

from gh_address_cr.agents import responses
from gh_address_cr.agents.settling import Terms
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.cli.options import sink_option
from gh_address_cr.output.agents.leases import explaining
from gh_address_cr.output.agents.settled import render_submitted


@click.command()
@target_argument()
@click.option("--input", "file", required=True, metavar="FILE|-", help="An ActionResponse.")
@options.publish_option
@sink_option
@options.now_option
@pass_invocation
def submit(
    invocation: Invocation, words: Sequence[str], file: str, publish: bool, sink: str | None, now: datetime
) -> int:
    """Accept the response to a leased item. A rejected response keeps its lease.

    \b
    Example:
      gh-address-cr agent submit acme/widgets 7 --input response.json
    """
    invocation.failure_status = "ACTION_REJECTED"
    session = invocation.open(words, sink=sink, existing=True)
    response = responses.read_response(file)
    lease = session.ledger.state.claims.leases.get(response.lease_id)
    about = {"item_id": lease.item, "lease_id": lease.id} if lease else {}
    with explaining(session, now, response.agent_id, **about):
        settled = responses.submit(session, response, Terms(now=now, publish=publish or bool(sink), sink=sink))
    return invocation.show(render_submitted(settled, dry=session.dry))
