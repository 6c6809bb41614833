"""`agent evidence add` and `list`."""

from collections.abc import Sequence
from typing import Any

import click

from gh_address_cr.agents import recording
from gh_address_cr.agents.formats import as_json
from gh_address_cr.agents.responses import profile_evidence, reports_of, validations_of
from gh_address_cr.answer.validation import Run, parse_validation
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation, target_argument
from gh_address_cr.cli.options import validation_options
from gh_address_cr.ledger.claims import ReplyCited
from gh_address_cr.model.decisions import Proposal, Validation
from gh_address_cr.model.leases import Profile
from gh_address_cr.output import wire
from gh_address_cr.output.publication import remaining
from gh_address_cr.output.wire import Json
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import BAD_INPUT, Failure
from gh_address_cr.support.text import redact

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
        files=options.paths(given["files"], given["file"]),
        validations=_passed(given["validations"]),
        agent=given["agent_id"],
    )
    if item or reply_url:
        run = Run(given["runs"], given["run_timeout"]) if given["runs"] else None
        fields = _add_to_item(session, fix, run, reply_url, given["author_login"])
    else:
        fields = _save_profile(session, fix, given)
    document = {"status": f"{kind}_RECORDED", **wire.names(session.target)} | fields
    document["evidence_record_id"] = options.record_id(session.ledger.hash)
    invocation.emit(document, f"{session.target}: recorded. {document.get('next_action', '')}".strip())


@evidence.command("list")
@options.agent_option
@options.pass_session
def list_profiles(invocation: Invocation, session: Session, **_: object) -> None:
    """List the saved profiles.

    \b
    Example:
      gh-address-cr agent evidence list acme/widgets 7
    """
    profiles = session.ledger.state.claims.profiles
    document = {"status": "EVIDENCE_PROFILES_READY", **wire.names(session.target)}
    text = f"{session.target}: {', '.join(profiles) or 'no profiles'}"
    invocation.emit(document | {"profiles": list(map(_profile_row, profiles.values()))}, text)


def _passed(reports: Sequence[str]) -> tuple[Validation, ...]:
    try:
        return tuple(map(parse_validation, reports))
    except Failure as failure:
        failure.exit_code = BAD_INPUT  # A failed run is no evidence at all.
        raise


def _save_profile(session: Session, fix: Proposal, given: Json) -> Json:
    options.require("MISSING_EVIDENCE_PROFILE_NAME", name=given["name"])
    options.require("MISSING_EVIDENCE_PROFILE_COMMIT", commit=fix.commits)
    options.require("MISSING_EVIDENCE_PROFILE_FILES", files=fix.files)
    options.require("MISSING_EVIDENCE_PROFILE_VALIDATION", validation=fix.validations)
    profile = Profile(
        name=given["name"],
        commit=fix.commits[0],
        files=fix.files,
        validations=fix.validations,
        severity=(given["severity"] or "").strip().upper(),
        **{name: redact(given[name].strip()) for name in _WORDS},
    )
    validations_of(profile_evidence(profile))  # Refuses a --test-result that is a failure.
    recording.save_profile(session, profile, fix.agent)
    return {"name": profile.name, "profile": _profile_row(profile)}


def _add_to_item(session: Session, fix: Proposal, run: Run | None, url: str, login: str | None) -> Json:
    options.require("MISSING_THREAD_REFERENCE", item_id=fix.item)
    validates = not url or fix.commits or fix.files or fix.validations or run
    if validates:
        options.require("MISSING_FIX_REPLY_COMMIT_HASH", commit=fix.commits)
        options.require("MISSING_FILES", files=fix.files)
        options.require("MISSING_VALIDATION_COMMANDS", validation=fix.validations or run)
    view = session.read()
    item = recording.find_item(view, fix.item)
    reply = recording.find_reply(view, item, url, login) if url else None
    fields: Json = {"item_id": item.id, "thread_id": item.thread and item.thread.id}
    if validates:
        checked = recording.add_validation(session, view, item, fix, run)
        ran = session.ledger.state.revalidated[item.id].validations
        rows = list(map(_given, reports_of(ran)))
        fields |= {"commit_hash": checked.commits[0], "files": checked.files, "validation_commands": rows}
    if reply:
        session.ledger.record(ReplyCited(item=item.id, url=reply.url, agent=fix.agent))
        fields |= {"reply_url": reply.url, "author_login": reply.author}
    if reply and validates:
        fields["status"] = "REPLY_AND_VALIDATION_EVIDENCE_RECORDED"
    return fields | remaining(session.view())


def _profile_row(profile: Profile) -> Json:
    saved = profile_evidence(profile)
    return {
        "name": profile.name,
        "commit_hash": saved.commit_hash,
        "files": saved.files,
        "validation_commands": [_given(report) for report in saved.validation_commands],
        "fix_reply": _given(saved.fix_reply),
    }


def _given(record: object) -> Json:
    return {name: value for name, value in as_json(record).items() if value}
