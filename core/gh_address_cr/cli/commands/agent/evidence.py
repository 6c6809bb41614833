"""`agent evidence add` and `list`."""

from collections.abc import Sequence
from typing import Any

import click

from gh_address_cr.agents import recording
from gh_address_cr.agents.arguments import paths
from gh_address_cr.answer.validation import Run, parse_validation
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation, target_argument
from gh_address_cr.cli.options import validation_options
from gh_address_cr.model.decisions import Proposal, Validation
from gh_address_cr.output.agents.recorded import render_added, render_profile, render_profiles
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import BAD_INPUT, Failure

_WORDS = ("summary", "why", "test_command", "test_result", "severity_note")


@click.group()
@output_flags
def evidence() -> None:
    """Save evidence under a name, or add some to a finished item.

    \b
    Example:
      gh-address-cr agent evidence list acme/widgets 7
    """


@evidence.command()
@target_argument()
@click.option("--name", default="", help="Save a profile, which responses cite as `evidence_ref`.")
@click.option("--item-id", "--thread-id", "item", default="", metavar="ITEM", help="The item that it is for.")
@click.option("--reply-url", default="", metavar="URL", help="A reply in its thread that was posted by hand.")
@click.option("--author-login", metavar="LOGIN", help="Who posted it. Default: you.")
@click.option("--commit", default="", metavar="SHA", help="The commit with the fix.")
@options.files_option
@options.file_option
@validation_options
@click.option("--summary", default="", help="What changed.")
@click.option("--why", default="", help="Why the fix is right.")
@click.option("--test-command", default="", metavar="CMD")
@click.option("--test-result", default="", metavar="RESULT")
@options.severity_option
@options.severity_note_option
@options.agent_option
@options.now_option
@pass_invocation
def add(invocation: Invocation, /, words: Sequence[str], item: str, reply_url: str, **given: Any) -> None:
    """Save a profile, point at a reply that was posted by hand, or validate a finished fix again.

    \b
    Example:
      gh-address-cr agent evidence add acme/widgets 7 --name unit --commit 1a2b3c4 --files app.py --validation pytest
      gh-address-cr agent evidence add acme/widgets 7 --item-id T1 --commit 1a2b3c4 --files app.py --run pytest
    """
    if given["name"] and (item or reply_url or given["runs"]):
        raise click.UsageError("A profile's --name goes with none of --item-id, --reply-url and --run.")
    kind = "REPLY_EVIDENCE" if reply_url else "VALIDATION_EVIDENCE" if item else "EVIDENCE_PROFILE"
    invocation.failure_status = f"{kind}_REJECTED"
    session = invocation.open(words, existing=True)
    fix = Proposal(
        item.strip(),
        "fix",
        commits=tuple(filter(None, [given["commit"].strip()])),
        files=paths(given["files"], given["file"]),
        validations=_passed(given["validations"]),
        severity=given["severity"] if given["name"] else None,
        agent=given["agent_id"],
    )
    if item or reply_url:
        run = Run(given["runs"], given["run_timeout"]) if given["runs"] else None
        added = recording.add_to_item(session, fix, run, reply_url, given["author_login"])
        invocation.show(render_added(session, added))
    else:
        said = {name: given[name] for name in _WORDS}
        invocation.show(render_profile(session, recording.save_profile(session, given["name"], fix, **said)))


@evidence.command("list")
@options.agent_option
@options.pass_session
def list_profiles(invocation: Invocation, session: Session, **_: object) -> None:
    """List the saved profiles.

    \b
    Example:
      gh-address-cr agent evidence list acme/widgets 7
    """
    invocation.show(render_profiles(session))


def _passed(reports: Sequence[str]) -> tuple[Validation, ...]:
    try:
        return tuple(map(parse_validation, reports))
    except Failure as failure:
        raise failure.but(exit_code=BAD_INPUT) from failure  # A failed run is no evidence at all.
