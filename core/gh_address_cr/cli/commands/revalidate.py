"""`revalidate`."""

from collections.abc import Sequence

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.cli.options import validation_options
lazy from gh_address_cr.answer import deciding
lazy from gh_address_cr.answer.validation import Run, parse_validation
lazy from gh_address_cr.output.publication import render_progress


@click.command()
@target_argument()
@validation_options
@pass_invocation
def revalidate(
    invocation: Invocation, words: Sequence[str], runs: tuple[str, ...], validations: Sequence[str], run_timeout: float
) -> None:
    """Give every published fix one fresh validation, as after a restack.

    \b
    Example:
      gh-address-cr revalidate --run pytest
    """
    session = invocation.open(words)
    reported = list(map(parse_validation, validations))
    items = deciding.revalidate(session, reported, run=Run(runs, run_timeout))
    fields = {"item_ids": [item.id for item in items]}
    invocation.show(render_progress(session.view(), "REVALIDATED", f"revalidated {len(items)}", fields))
