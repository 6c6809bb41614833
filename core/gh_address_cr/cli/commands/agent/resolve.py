"""`agent resolve`: a selection, a disposition and its evidence, in one call."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import attrs
import click

from gh_address_cr.agents import DEFAULT_AGENT, selection
from gh_address_cr.agents.settling import Settled, Terms, settle
from gh_address_cr.answer.validation import Run, parse_validation
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.commands.agent.recovery import explaining
from gh_address_cr.cli.commands.agent.results import action_document, show_settled
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.cli.options import sink_option, validation_options
from gh_address_cr.model.decisions import FIXES, WORDS, Proposal, Word
from gh_address_cr.output import wire
from gh_address_cr.output.publication import publication_document, remaining
from gh_address_cr.output.wire import Json
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import BAD_INPUT, BLOCKED, Failure
lazy from gh_address_cr.agents import responses

# For outdated threads, --summary and --why are optional. This much the forge itself has shown.
_OUTDATED = "The commented lines have changed."


@attrs.frozen(kw_only=True)
class Flags:
    item: str | None
    batch: str | None
    disposition: Word
    stale: bool
    closed: bool
    files: tuple[str, ...]
    commit: str
    summary: str
    why: str
    runs: tuple[str, ...]
    validations: tuple[str, ...]
    run_timeout: float
    severity: str | None
    severity_note: str
    review_priority: str | None
    publish: bool
    sink: str | None
    agent_id: str
    now: datetime

    @property
    def is_fix(self) -> bool:
        return self.disposition in FIXES

    @property
    def prefix(self) -> str:
        if self.item:
            return {"fix": "FAST_FIX", "trivial": "TRIVIAL_FIX"}.get(self.disposition, "DECLINE")
        return "STALE_RESOLUTION" if self.stale else "FAST_FIX_ALL" if self.is_fix else "DECLINE_ALL"

    @property
    def terms(self) -> Terms:
        return Terms(
            now=self.now,
            publish=self.publish or self.closed or self.sink is not None,
            sink=self.sink,
            run=Run(self.runs, self.run_timeout) if self.runs else None,
            partly=not (self.item or self.batch),
        )


@click.command()
@target_argument("[TARGET] [ITEM]")
@click.option("--disposition", type=click.Choice(WORDS, case_sensitive=False), default="fix", help="Default: fix.")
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
    flags = Flags(item=item, files=options.paths(files, file), **given)
    invocation.failure_status = "FAST_FIX_REJECTED"
    session = invocation.open(target, sink=flags.sink, existing=True)
    _check_axes(flags)
    if flags.prefix != "DECLINE":
        invocation.failure_status = f"{flags.prefix}_REJECTED"
    route = _resolve_item if flags.item else _resolve_batch if flags.batch else _resolve_files
    try:
        settled, fields = route(session, flags)
    except Failure as failure:
        statuses = {"NO_MATCHING_GITHUB_THREADS": f"{flags.prefix}_NO_MATCH", "LEASE_LOCKED_ITEM": failure.code}
        failure.status = statuses.get(failure.code, failure.status)
        raise
    published = settled.publication is not None
    status = f"{flags.prefix}_{'COMPLETE' if published else 'ACCEPTED'}"
    document = {"status": status, **wire.names(session.target), "published": published, **remaining(settled.view)}
    return show_settled(invocation, settled, document | fields)


def _check_axes(flags: Flags) -> None:
    def refuse(code: str, message: str) -> Failure:
        return Failure(code, message, exit_code=BAD_INPUT, waiting_on="resolve_axis")

    has_evidence = flags.commit or flags.validations or flags.runs
    if flags.item and (flags.batch or (flags.files and not flags.is_fix)):
        raise refuse("RESOLVE_AXIS_CONFLICT", "Select in one way: by an item, by --files or by --input.")
    if flags.closed and (not flags.item or flags.stale or flags.disposition == "trivial"):
        raise refuse("RESOLVE_AXIS_CONFLICT", "--closed takes one thread, and goes with neither --stale nor trivial.")
    said = flags.summary or flags.why or flags.severity or flags.severity_note or flags.review_priority
    chosen = flags.files or flags.stale or flags.disposition != "fix" or flags.agent_id != DEFAULT_AGENT
    if flags.batch and (has_evidence or said or chosen):
        raise refuse("RESOLVE_EVIDENCE_INCOHERENT", "With --input, the decisions and their evidence go in the file.")
    if not flags.is_fix and has_evidence:
        message = f"`{flags.disposition}` changes no code: leave out --commit, --validation and --run."
        raise refuse("RESOLVE_EVIDENCE_INCOHERENT", message)
    if flags.disposition == "trivial" and not flags.item:
        raise refuse("TRIVIAL_REQUIRES_ITEM_ID", "`trivial` is judged thread by thread: name one.")


def _resolve_item(session: Session, flags: Flags) -> tuple[Settled, Json]:
    if flags.is_fix:
        options.require("MISSING_RESOLVE_ARGS", commit=flags.commit, summary=flags.summary, why=flags.why)
        options.require("MISSING_FILES", files=flags.files)
        options.require("MISSING_VALIDATION_COMMANDS", validation=flags.validations or flags.runs)
    elif flags.disposition != "ack":
        options.require("MISSING_RESOLVE_ARGS", why=flags.why)
    proposal = _proposal(flags)
    aliases = session.ledger.state.aliases
    about = next((item for item, alias in aliases.items() if alias == proposal.item.upper()), proposal.item)
    with explaining(session, flags.now, flags.agent_id, item_id=about):
        settled = settle(session, lambda view: selection.one_item(view, proposal, closed=flags.closed), flags.terms)
    item = settled.view.id_of(proposal.item)
    return settled, {"item_id": item, "submit": action_document(settled, item)}


def _resolve_batch(session: Session, flags: Flags) -> tuple[Settled, Json]:
    batch = responses.read_batch(flags.batch or "")
    with explaining(session, flags.now, batch.agent_id):
        settled = responses.submit_batch(session, batch, flags.terms)
    gone = {"deleted_item_ids": settled.accepted.deleted} if settled.accepted.deleted else {}
    return settled, _many(settled) | gone


def _resolve_files(session: Session, flags: Flags) -> tuple[Settled, Json]:
    if flags.is_fix:
        options.require("MISSING_FIX_REPLY_COMMIT_HASH", commit=flags.commit)
        options.require("MISSING_VALIDATION_COMMANDS", validation=flags.validations or flags.runs)
    else:
        options.require("MISSING_FILES", files=flags.files)
        options.require("MISSING_HOMOGENEOUS_REASON", why=flags.why)
    proposal = _proposal(flags)
    if not (flags.why.strip() or flags.stale):
        raise selection.own_answers_needed(proposal, "One fix for several threads needs --why.")
    settled = settle(
        session,
        lambda view: selection.like_threads(session, view, proposal, stale=flags.stale, now=flags.now),
        flags.terms,
    )
    failed = [
        {"item_id": item, "reason_code": failure.code, "next_action": str(failure)}
        for item, failure in settled.refused.items()
    ]
    counts = {"matched_count": len(settled.items) + len(failed), "failed_count": len(failed), "failed": failed}
    return settled, _many(settled) | counts | _refusal(settled, flags.prefix)


def _refusal(settled: Settled, prefix: str) -> Json:
    if not (first := next(iter(settled.refused.values()), None)):
        return {}
    if first.exit_code == BAD_INPUT and not settled.items:
        raise first
    return {
        "status": f"{prefix}_{'PARTIAL' if settled.items else 'NO_ACCEPTED'}",
        "reason_code": first.code,
        "waiting_on": first.waiting_on,
        "exit_code": BLOCKED,
        "next_action": str(first),
        "remediation": {"summary": first.remedy, "command": first.command or command(settled.view.target, "address")},
        "commands": wire.templates(settled.view.target),
    }


def _many(settled: Settled) -> Json:
    publish = settled.publication and publication_document(settled.publication)
    return {"item_ids": settled.items, "accepted_count": len(settled.items), "publish": publish}


def _proposal(flags: Flags) -> Proposal:
    summary = flags.summary.strip() if flags.is_fix else ""
    return Proposal(
        flags.item or "",
        flags.disposition,
        summary or flags.why.strip() or (_OUTDATED if flags.is_fix else ""),
        why=flags.why if summary else "",
        commits=(flags.commit,) if flags.commit else (),
        files=flags.files,
        validations=tuple(map(parse_validation, flags.validations)),
        severity=flags.severity,
        severity_note=flags.severity_note,
        priority=flags.review_priority,
        agent=flags.agent_id,
    )
