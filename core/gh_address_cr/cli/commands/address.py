"""`address` and `threads`."""

from collections.abc import Sequence
from typing import Literal

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
lazy from gh_address_cr.output.summary import Layout, render_summary
lazy from gh_address_cr.session import listing

lean_option = click.option("--lean", "--summary", is_flag=True, help="Leave out texts, files and unneeded templates.")
_ignore_checks_option = click.option("--ignore-checks", is_flag=True, help="Leave checks out.")


@click.command()
@target_argument()
@lean_option
@_ignore_checks_option
@pass_invocation
def address(invocation: Invocation, words: Sequence[str], lean: bool, ignore_checks: bool) -> int:
    """List the feedback that needs an answer, and the next command.

    \b
    Example:
      gh-address-cr address acme/widgets 7 --human
    """
    return show_listing(invocation, words, "address", lean, ignore_checks=ignore_checks)


@click.command()
@target_argument()
@lean_option
@_ignore_checks_option
@pass_invocation
def threads(invocation: Invocation, words: Sequence[str], lean: bool, ignore_checks: bool) -> int:
    """List every thread, with its whole conversation.

    \b
    Example:
      gh-address-cr threads acme/widgets 7
    """
    return show_listing(invocation, words, "threads", lean, ignore_checks=ignore_checks)


def show_listing(
    invocation: Invocation,
    words: Sequence[str],
    style: Literal["address", "threads"],
    lean: bool,
    *,
    ignore_checks: bool = False,
) -> int:
    check_lean(invocation, lean)
    session = invocation.open(words)
    view = listing.address(session, files=not lean and invocation.mode != "human", explain=not (lean or ignore_checks))
    layout = Layout(style=style, lean=lean, ignore_checks=ignore_checks)
    return invocation.show(render_summary(session, view, layout))


def check_lean(invocation: Invocation, lean: bool) -> None:
    if lean and invocation.mode == "human":
        raise click.UsageError("--lean and --human exclude each other.")
