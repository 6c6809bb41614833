"""`plugins`."""

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
lazy from gh_address_cr.output.installation import render_plugins


@click.command()
@output_flags
@pass_invocation
def plugins(invocation: Invocation) -> None:
    """List the plugins, their packages and what they offer.

    \b
    Example:
      gh-address-cr plugins --human
    """
    invocation.show(render_plugins(invocation.plugins, invocation.app.offers()))
