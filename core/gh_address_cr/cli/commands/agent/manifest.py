"""`agent manifest`."""

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.output.installation import render_manifest


@click.command()
@output_flags
@pass_invocation
def manifest(invocation: Invocation) -> None:
    """Print what this runtime can do.

    \b
    Example:
      gh-address-cr agent manifest
    """
    ctx = click.get_current_context().find_root()
    assert isinstance(ctx.command, click.Group)
    invocation.show(render_manifest(ctx.command.list_commands(ctx)))
