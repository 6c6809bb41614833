"""The agent protocol."""

import click

from gh_address_cr.cli.kit import LazyGroup, output_flags

_COMMANDS = {
    "resolve": "agent.resolve:resolve",
    "publish": "agent.publish:publish",
    "classify": "agent.claims:classify",
    "next": "agent.claims:next_item",
    "submit": "agent.submit:submit",
    "evidence": "agent.evidence:evidence",
    "leases": "agent.claims:leases",
    "reclaim": "agent.claims:reclaim",
    "orchestrate": "agent.orchestrate:orchestrate",
    "manifest": "about:manifest",
}


@click.group(cls=LazyGroup, places={name: f"gh_address_cr.cli.{place}" for name, place in _COMMANDS.items()})
@output_flags
def agent() -> None:
    """Work item by item, alone or with other agents.

    \b
    Example:
      gh-address-cr agent publish acme/widgets 7
    """
