"""`threads`."""

from collections.abc import Sequence
from typing import Any

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr.cli.listing import listing_options, show_listing


@click.command()
@listing_options
@pass_invocation
def threads(invocation: Invocation, /, words: Sequence[str], **options: Any) -> int:
    """List every thread, settled or not, with its whole conversation.

    \b
    Example:
      gh-address-cr threads acme/widgets 7
    """
    return show_listing(invocation, words, "threads", **options)
