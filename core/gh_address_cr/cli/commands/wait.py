"""`wait`."""

from collections.abc import Sequence

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.output.rulers import ruler_for
from gh_address_cr.output.waited import render_wait
from gh_address_cr.policy.waiting import TIMEOUT_SECONDS, WaitRequest
from gh_address_cr.prove import waiting


@click.command()
@target_argument()
@click.option("--for", "until", type=click.Choice(["people"]), help="Also wait for approvals and replies.")
@click.option(
    "--timeout",
    type=click.FloatRange(0),
    default=TIMEOUT_SECONDS,
    metavar="SECONDS",
    help=f"When to give up ({TIMEOUT_SECONDS}). 0 looks once.",
)
@click.option("--ignore-checks", is_flag=True, help="Leave checks out.")
@pass_invocation
def wait(invocation: Invocation, words: Sequence[str], until: str | None, timeout: float, ignore_checks: bool) -> int:
    """Wait for checks and review bots, and print what is new.

    It exits 5 as soon as the move is ours, 0 when nothing is left to wait for, and 6 when the time is up.

    \b
    Example:
      gh-address-cr wait acme/widgets 7 --human
    """
    session = invocation.open(words)
    request = WaitRequest(for_people=until == "people", ignore_checks=ignore_checks, timeout=timeout)
    waited = waiting.wait(session, request, ruler_for(session, text=invocation.wants_text))
    return invocation.show(render_wait(session, waited))
