"""`inbox`."""

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.output.inbox import render_inbox
from gh_address_cr.prove.inbox import inbox as read_inbox


@click.command()
@click.option("--provider", metavar="NAME", help="The forge, if not the checkout's.")
@output_flags
@pass_invocation
def inbox(invocation: Invocation, provider: str | None) -> int:
    """List your open pull requests, with whose move it is and the next command.

    \b
    Example:
      gh-address-cr inbox --human
    """
    return invocation.show(render_inbox(read_inbox(invocation.app, provider=provider)))
