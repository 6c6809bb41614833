"""`agent classify`."""

from collections.abc import Sequence

import click

from gh_address_cr.agents import triage
from gh_address_cr.agents.formats import RESOLUTIONS, Resolution
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.output.agents.recorded import render_classifications
from gh_address_cr.support.inputs import read_text


@click.command()
@target_argument("[TARGET] [ITEM]")
@click.option("--classification", type=click.Choice(RESOLUTIONS, case_sensitive=False))
@click.option("--note", help="Why.")
@click.option("--input", "file", metavar="FILE|-", help="workflow_decision.v1 JSON, or Markdown `decision` blocks.")
@options.agent_option
@pass_invocation
def classify(
    invocation: Invocation,
    words: Sequence[str],
    classification: Resolution | None,
    note: str | None,
    file: str | None,
    agent_id: str,
) -> None:
    """Record what triage decided, so that a fixer can take the item.

    \b
    Example:
      gh-address-cr agent classify acme/widgets 7 T1 --classification fix --note 'It can be None'
    """
    target, item = options.target_and_item(invocation, words)
    invocation.failure_status = "CLASSIFICATION_REJECTED"
    if file and not classification and note is None:
        decisions = triage.read_decisions(read_text(file, triage.INVALID))
    elif item and classification and note is not None and not file:
        decisions = [triage.decision_on(item, classification, note)]
    else:
        raise click.UsageError("Give an ITEM with --classification and --note, or else --input.")
    session = invocation.open(target, existing=True)
    if file and item and len(set(map(session.view().id_of, (item, *(d.item_id for d in decisions))))) > 1:
        raise click.UsageError(f"{file} is not only about {item}. Leave the item out.")
    done = triage.classify(session, decisions, agent_id)
    invocation.show(render_classifications(session.target, done, as_list=bool(file)))
