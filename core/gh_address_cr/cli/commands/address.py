"""`address`."""

from collections.abc import Sequence
from typing import Any

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr.cli.listing import listing_options, show_listing


@click.command()
@listing_options
@pass_invocation
def address(invocation: Invocation, /, words: Sequence[str], **options: Any) -> int:
    """List the feedback that needs an answer, and the next command.

    It prints at most 24 KB, and says how to see the rest. An ITEM that you name is shown in full, settled or not.

    \b
    Example:
      gh-address-cr address acme/widgets 7 --human
      gh-address-cr address T6 K1 --human
    """
    return show_listing(invocation, words, "address", **options)
