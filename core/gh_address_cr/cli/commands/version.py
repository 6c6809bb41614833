"""`version`."""

import click

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation


@click.command()
@output_flags
@pass_invocation
def version(invocation: Invocation) -> None:
    """Print the version.

    \b
    Example:
      gh-address-cr version
    """
    invocation.write(f"{PROGRAM} {__version__}")
