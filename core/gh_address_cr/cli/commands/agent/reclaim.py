"""`agent reclaim`."""

from datetime import datetime

import click

from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation
lazy from gh_address_cr.agents import leasing
lazy from gh_address_cr.output.agents.leases import render_leases
lazy from gh_address_cr.session.session import Session


@click.command()
@options.pass_session
def reclaim(invocation: Invocation, session: Session, now: datetime) -> None:
    """Expire the leases that are overdue. Accepted answers stay.

    \b
    Example:
      gh-address-cr agent reclaim acme/widgets 7
    """
    invocation.show(render_leases(session, leasing.expire(session, now), now, reclaimed=True))
