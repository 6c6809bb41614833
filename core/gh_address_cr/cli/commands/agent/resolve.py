"""`agent resolve`."""

from collections.abc import Sequence
from typing import Any

import click

from gh_address_cr.agents import resolving
from gh_address_cr.agents.arguments import paths
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.cli.options import sink_option, validation_options
from gh_address_cr.model.kinds import KINDS
from gh_address_cr.output.agents.leases import explaining
from gh_address_cr.output.agents.settled import refusal_status, render_resolved
from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.agents import responses
lazy from gh_address_cr.session.session import Session


@click.command()
@target_argument("[TARGET] [ITEM]")
@click.option(
    "--disposition", type=click.Choice(KINDS["thread"].words, case_sensitive=False), default="fix", help="Default: fix."
)
@click.option("--stale", is_flag=True, help="Select the outdated threads of the files, not the others.")
@click.option("--closed", is_flag=True, help="Reply now on a thread that was resolved without a reply.")
@options.files_option
@options.file_option
@click.option("--input", "batch", metavar="FILE|-", help="A batch response, from `agent next --batch`.")
@click.option("--commit", default="", metavar="SHA", help="The commit with the fix.")
@click.option("--summary", default="", help="What changed.")
@click.option("--why", default="", help="Why the fix is right, or the reason for declining.")
@validation_options
@options.severity_option
@options.severity_note_option
@click.option("--review-priority", type=click.Choice(("high", "medium", "low"), case_sensitive=False))
@options.publish_option
@sink_option
@options.agent_option
@options.now_option
@pass_invocation
def resolve(
    invocation: Invocation, /, words: Sequence[str], files: Sequence[str], file: Sequence[str], **given: Any
) -> int:
    """Decide on one ITEM, on the like threads of some --files, or on a batch.

    \b
    Example:
      gh-address-cr agent resolve acme/widgets 7 T1 --commit 1a2b3c4 --files app.py \\
          --summary 'Guarded the load' --why 'It can be None' --validation pytest=passed
      gh-address-cr agent resolve acme/widgets 7 T2 --disposition reject --why 'It is checked above' --publish
    """
    target, item = options.target_and_item(invocation, words)
    order = resolving.Order(item=item, files=paths(files, file), **given)
    invocation.failure_status = "FAST_FIX_REJECTED"
    session = invocation.open(target, sink=order.sink, existing=True)
    resolving.check_axes(order)
    try:
        batch = responses.read_batch(order.batch) if order.batch else None
        with explaining(session, order.now, batch.agent_id if batch else order.agent_id, **_about(session, item)):
            settled = resolving.resolve(session, order, batch)
    except Failure as failure:
        raise failure.but(status=refusal_status(failure, order)) from failure
    return invocation.show(render_resolved(settled, order, dry=session.dry))


def _about(session: Session, name: str | None) -> dict[str, str]:
    ids = {alias: item for item, alias in session.ledger.state.aliases.items()}
    return {"item_id": ids.get(name.upper(), name)} if name else {}
