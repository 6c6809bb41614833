"""`agent publish`."""

from collections.abc import Sequence

import click

from gh_address_cr.cli.commands.agent.options import now_option
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.cli.options import sink_option
from gh_address_cr.output.publication import render_publication
from gh_address_cr.publish import publishing


@click.command()
@target_argument()
@sink_option
@click.option("--agent-id", metavar="ID", help="Who publishes. Any agent sends all that is ready.")
@now_option
@pass_invocation
def publish(invocation: Invocation, /, words: Sequence[str], sink: str | None, **_: object) -> int:
    """Send every decided reply as one review, and resolve the threads.

    \b
    Example:
      gh-address-cr agent publish acme/widgets 7 --sink stdout
    """
    invocation.failure_status = "PUBLISH_BLOCKED"
    session = invocation.open(words, sink=sink)
    # With no ledger there is still work, if a publish on another machine was interrupted.
    if not session.ledger.state.opened and not any(draft.ours for draft in session.read().snapshot.drafts):
        session = invocation.open(words, sink=sink, existing=True)
    return invocation.show(render_publication(publishing.publish(session, sink=sink), dry=session.dry))
