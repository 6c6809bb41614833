"""`schema`."""

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
lazy from gh_address_cr.output.installation import render_schema


@click.command()
@click.argument("name", required=False)
@output_flags
@pass_invocation
def schema(invocation: Invocation, name: str | None) -> None:
    """Print the JSON Schema of an input or output format, or list the formats.

    \b
    Example:
      gh-address-cr schema --human
      gh-address-cr schema action_response
    """
    invocation.show(render_schema(name))
