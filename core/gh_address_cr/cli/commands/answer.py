"""`answer`."""

from collections.abc import Sequence

import click
lazy import attrs

from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.cli.options import sink_option, validation_options
lazy from gh_address_cr.answer import deciding
lazy from gh_address_cr.answer.validation import Run, parse_validation
lazy from gh_address_cr.cli.editor import answers_from_editor
lazy from gh_address_cr.output.publication import noted, render_progress, render_publication
lazy from gh_address_cr.publish import publishing
lazy from gh_address_cr.support.inputs import read_text


@click.command()
@target_argument()
@click.option("-m", "--message", "messages", multiple=True, metavar="LINE", help="One answer. Repeat it for more.")
@click.option("--input", "file", metavar="FILE|-", help="A file of answers.")
@validation_options
@click.option("--commit", "commits", multiple=True, metavar="SHA", help="Cite this, not the commits that we find.")
@sink_option
@click.option("--no-publish", is_flag=True, help="Only decide. `agent publish` sends the replies later.")
@click.option("--agent-id", default="agent", metavar="ID", help="Who decides, where agents hold leases.")
@pass_invocation
def answer(
    invocation: Invocation,
    words: Sequence[str],
    messages: Sequence[str],
    file: str | None,
    runs: tuple[str, ...],
    validations: Sequence[str],
    run_timeout: float,
    commits: tuple[str, ...],
    sink: str | None,
    no_publish: bool,
    agent_id: str,
) -> int:
    """Decide on feedback, and publish the replies as one review.

    A line is ALIASES WORD: TEXT, and indented lines continue it. The words are fix, trivial, reject, clarify,
    defer, track, ask, ack, and rerun for a failed check. A fix with no --run or --validation takes the `run` of
    .gh-address-cr.toml. On a terminal, with no -m or --input, your editor opens on the open items.

    \b
    Example:
      gh-address-cr answer -m 'T1,T2 fix: Guarded both loads.' -m 'T3 reject: It is checked above.' --run pytest
    """
    if messages and file:
        raise click.UsageError("Give the answers with -m or with --input, not both.")
    if no_publish and sink:
        raise click.UsageError("--no-publish and --sink exclude each other.")
    invocation.connect(words)
    session = invocation.open(words, sink=sink)
    reported, run = tuple(map(parse_validation, validations)), Run(runs, run_timeout)

    def decide(text: str) -> int:
        given = deciding.proposals_in(session, text, commits, reported, run=run, publishing=not no_publish)
        proposals = [attrs.evolve(each, agent=agent_id) for each in given]
        if not no_publish:
            publication = publishing.answer(session, proposals, run=run, sink=sink)
            return invocation.show(render_publication(publication, dry=session.dry))
        accepted = deciding.decide(session, proposals, run=run)
        decided = [decision.item for decision in accepted.decisions]
        done, fields = f"accepted {len(decided)}", {"item_ids": decided, **noted(accepted)}
        return invocation.show(render_progress(session.view(), "ANSWERS_ACCEPTED", done, fields))

    if file or messages:
        return decide(read_text(file, "INVALID_ANSWER") if file else "\n".join(messages))
    return answers_from_editor(invocation, session, decide)
