"""`agent leases`."""

from datetime import datetime

import click

from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation
lazy from gh_address_cr.output.agents.leases import render_leases
lazy from gh_address_cr.session.session import Session


@click.command()
@options.pass_session
def leases(invocation: Invocation, session: Session, now: datetime) -> None:
    """List every lease, finished ones included.

    \b
    Example:
      gh-address-cr agent leases acme/widgets 7
    """
    every = list(session.ledger.state.claims.leases.values())
    invocation.show(render_leases(session, every, now))
