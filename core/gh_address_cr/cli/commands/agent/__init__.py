"""The agent protocol."""

import click

from gh_address_cr.cli.kit import LazyGroup, output_flags

_COMMANDS = {
    "resolve": "resolve:resolve",
    "publish": "publish:publish",
    "classify": "classify:classify",
    "next": "next_item:next_item",
    "submit": "submit:submit",
    "evidence": "evidence:evidence",
    "leases": "leases:leases",
    "reclaim": "reclaim:reclaim",
    "orchestrate": "orchestrate:orchestrate",
    "manifest": "manifest:manifest",
}


@click.group(cls=LazyGroup, places={name: f"{__name__}.{place}" for name, place in _COMMANDS.items()})
@output_flags
def agent() -> None:
    """Work item by item, alone or with other agents.

    \b
    Example:
      gh-address-cr agent publish acme/widgets 7
    """
