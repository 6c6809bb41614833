"""`rebuild`."""

from collections.abc import Sequence

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
lazy from gh_address_cr.output.upkeep import render_rebuild
lazy from gh_address_cr.session import rebuilding


@click.command()
@target_argument()
@pass_invocation
def rebuild(invocation: Invocation, words: Sequence[str]) -> None:
    """Set a damaged ledger aside, and start a new one from the forge.

    Published answers are read back from the forge. Aliases start again, and unpublished decisions and local
    findings must be given again. A sound ledger is left as it is.

    \b
    Example:
      gh-address-cr rebuild acme/widgets 7
    """
    target = invocation.find(words)
    invocation.show(render_rebuild(target, rebuilding.rebuild(invocation.app, target)))
