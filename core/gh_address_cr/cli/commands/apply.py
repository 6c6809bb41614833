"""`apply`."""

from collections.abc import Sequence

import click

from gh_address_cr.answer import applying
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.output.applied import render_applied
from gh_address_cr.session.targets import split_items


@click.command()
@target_argument("[TARGET] [ALIAS]...")
@click.option("--all", "everything", is_flag=True, help="Those of every item that needs an answer.")
@click.option("--commit", is_flag=True, help="Commit those files alone, with the reviewers as co-authors.")
@pass_invocation
def apply(invocation: Invocation, words: Sequence[str], everything: bool, commit: bool) -> int:
    """Write reviewers' suggestions into the work tree.

    It writes all or none, and never pushes or replies.

    \b
    Example:
      gh-address-cr apply T1 T3 --commit
    """
    target, items = split_items(words)
    applied = applying.apply(invocation.open(target), items, everything=everything, commit=commit)
    return invocation.show(render_applied(applied))
