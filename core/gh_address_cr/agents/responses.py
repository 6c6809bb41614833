"""Holds an agent's response against its lease, and turns it into a proposal."""

import math
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import attrs

from gh_address_cr.agents.formats import (
    ActionResponse,
    BatchActionResponse,
    BatchItem,
    FixEvidence,
    FixReply,
    ValidationReport,
    parse,
)
from gh_address_cr.agents.leasing import can_lease
from gh_address_cr.agents.recovery import is_outdated
from gh_address_cr.agents.settling import Settled, Terms, settle
from gh_address_cr.answer.validation import parse_validation, reported
from gh_address_cr.ledger.claims import LeaseEnded
from gh_address_cr.ledger.events import Dropped
from gh_address_cr.model.decisions import Proposal, Validation
from gh_address_cr.model.leases import Lease, Profile
from gh_address_cr.policy.stacks import current_binding, layers, stack_problem
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import BAD_INPUT, BLOCKED, Failure, FailureKind, bad_input
from gh_address_cr.support.inputs import read_json
from gh_address_cr.support.text import redact

_SIDE_EFFECTS = ("github_side_effects", "reply_posted", "reply_url", "thread_resolved", "resolved_thread_id")
_INVALID = "INVALID_RESPONSE_JSON"
_RESPONSE_CODES = {"INVALID_RESOLUTION": "UNSUPPORTED_RESOLUTION"}
_INVALID_BATCH = "INVALID_BATCH_RESPONSE_JSON"
_BATCH_REJECTED = "BATCH_ACTION_REJECTED"
_BATCH_CODES = {
    "MISSING_AGENT_ID": "MISSING_BATCH_AGENT_ID",
    "MISSING_ITEMS": "BATCH_ITEMS_REQUIRED",
    "MISSING_LEASE_ID": "MISSING_BATCH_ITEM_LEASE_ID",
}


def read_response(name: str) -> ActionResponse:
    data = read_json(name, _INVALID, missing="RESPONSE_FILE_NOT_FOUND")
    # Until it names a lease it is bad input, and no response that could be rejected.
    if not isinstance(data, dict):
        raise bad_input(_INVALID, "The response is not a JSON object.", "Correct it there.")
    if data.get("lease_id") is None or not str(data["lease_id"]).strip():
        raise bad_input("MISSING_LEASE_ID", "The response has no `lease_id`.", "Fill it in.")
    with _rejecting("action_response"):
        response = parse(ActionResponse, data, _INVALID, "The response", _RESPONSE_CODES)
        _refuse_side_effects(data)
    return response


def read_batch(name: str) -> BatchActionResponse:
    data = read_json(name, _INVALID_BATCH, missing="BATCH_RESPONSE_FILE_NOT_FOUND")
    try:
        batch = parse(BatchActionResponse, data, _INVALID_BATCH, "The batch", _BATCH_CODES)
        if not batch.items:
            raise bad_input("BATCH_ITEMS_REQUIRED", "The batch has no items.", "Start from `agent next --batch`.")
        if {word.strip().lower() for word in (batch.resolution, *(row.resolution for row in batch.items))} != {"fix"}:
            remedy = "Take the others out, and decline each with `agent resolve ITEM --disposition`."
            raise bad_input("BATCH_UNSUPPORTED_RESOLUTION", "A batch holds only fixes.", remedy)
    except Failure as failure:
        raise failure.but(status=_BATCH_REJECTED) from failure
    with _rejecting("batch_action_response", _BATCH_REJECTED):
        for part in (data, data.get("common") or {}, *data["items"]):
            _refuse_side_effects(part)
    replies = map(_own_reply, batch.items)
    if bare := [f"items[{index}]" for index, reply in enumerate(replies) if not (reply.summary and reply.why)]:
        message = f"Each item needs its own `summary` and `why`: see {', '.join(bare)}."
        raise bad_input("MISSING_FIX_ALL_ITEM_REPLY_EVIDENCE", message, "Fill them in.")
    return batch


def submit(session: Session, response: ActionResponse, terms: Terms) -> Settled:
    def plan(view: View) -> list[Proposal]:
        lease = _lease(session, view, response, response.agent_id, terms.now)
        item = view.item(lease.item)
        if terms.publish and not (response.resolution == "fix" and item.thread):
            remedy = "Submit it without --publish, then run `agent publish`."
            raise bad_input("PUBLISH_UNSUPPORTED_RESPONSE", "Here --publish is only for the fix of a thread.", remedy)
        if response.resolution == "fix":
            return [_fix(view, lease, response, response.note)]
        if not response.reply_markdown:
            raise bad_input("MISSING_REPLY_MARKDOWN", "The response has no `reply_markdown`.", "Give the reason there.")
        if (lease.role, response.resolution) == ("verifier", "reject"):
            raise _send_back(session, view, lease, response.reply_markdown)
        return [Proposal(item.id, response.resolution, response.reply_markdown, agent=lease.agent)]

    with _rejecting("action_response"):
        return settle(session, plan, terms)


def submit_batch(session: Session, batch: BatchActionResponse, terms: Terms) -> Settled:
    def proposal(view: View, row: BatchItem) -> Proposal:
        lease = _lease(session, view, row, batch.agent_id, terms.now)
        if (item := view.by_id.get(lease.item)) and not item.thread:
            raise bad_input("BATCH_UNSUPPORTED_ITEM_KIND", f"{item.name} is no thread.", "Use `agent submit` for it.")
        evidence = _over(attrs.evolve(row, fix_reply=_own_reply(row)), batch.common)
        return attrs.evolve(_fix(view, lease, evidence, ""), origin=lease.item)

    try:
        with _rejecting("batch_action_response", _BATCH_REJECTED):
            return settle(session, lambda view: [proposal(view, row) for row in batch.items], terms)
    except Failure as failure:
        if is_outdated(failure):  # So is every row's lease, as a rule.
            again = command(session.target, "agent next", "--batch --agent-id", shlex.quote(batch.agent_id))
            raise failure.but(command=again) from failure
        raise


def validations_of(evidence: FixEvidence) -> tuple[Validation, ...]:
    """Refuses any that did not pass."""
    found = []
    for report in evidence.validation_commands:
        if isinstance(report, str):
            found.append(parse_validation(report))
        elif report.command and not report.result:
            raise bad_input("INVALID_VALIDATION_COMMANDS", f"`{report.command}` has no `result`.", "Fill it in.")
        elif report.command:
            is_timed = report.duration is not None and 0 <= report.duration < math.inf
            found.append(reported(report.command, report.result, report.duration if is_timed else None))
    if (reply := evidence.fix_reply) and reply.test_result:
        # `test_result` may be free text, which proves nothing and stays out of the reply.
        test = parse_validation(f"{reply.test_command or 'test'}={reply.test_result}")
        if found and test.command == reply.test_command.strip() and test.command not in {v.command for v in found}:
            found.append(test)
    return tuple(found)


def reports_of(validations: Iterable[Validation]) -> tuple[ValidationReport, ...]:
    return tuple(ValidationReport(command=v.command, result="passed", duration=v.duration) for v in validations)


def profile_evidence(profile: Profile) -> FixEvidence:
    words = {name: getattr(profile, name) for name in attrs.fields_dict(FixReply) if name != "commit_hash"}
    return FixEvidence(
        commit_hash=profile.commit,
        files=profile.files,
        validation_commands=reports_of(profile.validations),
        fix_reply=FixReply(commit_hash=profile.commit, **words),
    )


def fix_proposal(item: str, evidence: FixEvidence, note: str, agent: str) -> Proposal:
    reply = evidence.fix_reply or FixReply()
    commit = reply.commit_hash or evidence.commit_hash
    return Proposal(
        item,
        "fix",
        reply.summary or note,
        why=reply.why,
        commits=(commit,) if commit else (),
        files=tuple(filter(None, (path.strip() for path in evidence.files or reply.files))),
        validations=validations_of(evidence),
        severity=reply.severity or None,
        severity_note=reply.severity_note,
        agent=agent,
    )


def _fix(view: View, lease: Lease, evidence: FixEvidence, note: str) -> Proposal:
    if name := evidence.evidence_ref:
        if not (profile := view.state.claims.profiles.get(name)):
            message = f"There is no evidence profile named {name!r}."
            raise bad_input("EVIDENCE_PROFILE_NOT_FOUND", message, "See `agent evidence list`.")
        evidence = _over(evidence, profile_evidence(profile))
    proposal, item = fix_proposal(lease.item, evidence, note, lease.agent), view.by_id.get(lease.item)
    needed = {
        "files": proposal.files,
        "validation_commands": proposal.validations or view.snapshot.settings.run,
        "fix_reply": evidence.fix_reply or not (item and item.thread),
    }
    if gap := next((field for field, value in needed.items() if not value), None):
        raise bad_input(f"MISSING_{gap.upper()}", f"The fix of {lease.item} has no `{gap}`.", "Fill it in.")
    return proposal


def _lease(session: Session, view: View, row: ActionResponse | BatchItem, agent: str, now: datetime) -> Lease:
    claims = view.state.claims
    if not (lease := claims.leases.get(row.lease_id)):
        raise _unknown_lease(session, view, row.lease_id)
    if lease.status != "active":
        raise _lease_fault("STALE_LEASE", lease, f"has ended as {lease.status}")
    if not claims.holder(lease.item, now):
        remedy = "Take a new one, and use its ids."
        raise _lease_fault("EXPIRED_LEASE", lease, f"ran out at {lease.expires_at}", remedy).but(kind=FailureKind.STALE)
    if lease.agent != agent:
        raise _lease_fault("WRONG_AGENT", lease, f"belongs to {lease.agent}, not {agent}", "Correct `agent_id`.")
    if lease.request_id != row.request_id:
        fault = _lease_fault("STALE_REQUEST_CONTEXT", lease, f"is for {lease.request_id}", "Correct `request_id`.")
        raise fault.but(kind=FailureKind.STALE, waiting_on="action_response")
    if row.item_id not in ("", lease.item) and row.item_id.upper() != view.state.aliases.get(lease.item):
        raise _lease_fault("ITEM_ID_MISMATCH", lease, f"is not for {row.item_id}", "Correct `item_id`.")
    if problem := stack_problem(view.snapshot, needed=view.state.stacked):
        raise problem
    if lease.binding != current_binding(view.snapshot):
        remedy = "Check your answer at the new head, ask for the item again, and send the same response."
        fault = _lease_fault("STALE_REQUEST_CONTEXT", lease, "predates a change of the stack", remedy)
        raise fault.but(kind=FailureKind.STACK, waiting_on="stack_refresh", is_own_work=True)
    return lease


def _unknown_lease(session: Session, view: View, lease_id: str) -> Failure:
    for layer in layers(view.snapshot):
        if lease_id in Session(session.app, layer.target, dry=True).ledger.state.claims.leases:
            message = f"The lease {lease_id} belongs to {layer.target}, another layer of this stack."
            return Failure(
                "STACK_ACTION_CONTEXT_MISMATCH",
                message,
                "Submit it there.",
                kind=FailureKind.STACK,
                waiting_on="stack_refresh",
            )
    message = f"{view.target} has no lease {lease_id}."
    return Failure(
        "LEASE_NOT_FOUND", message, "Take one with `agent next`.", kind=FailureKind.NOT_ACCEPTED, waiting_on="lease"
    )


def _lease_fault(code: str, lease: Lease, problem: str, remedy: str = "") -> Failure:
    message, details = f"The lease on {lease.item} {problem}.", {"item_id": lease.item, "lease_id": lease.id}
    return Failure(code, message, remedy, kind=FailureKind.NOT_ACCEPTED, waiting_on="lease", details=details)


def _send_back(session: Session, view: View, lease: Lease, reason: str) -> Failure:
    if not can_lease(view, lease.item, lease.role):
        return _lease_fault("STALE_LEASE", lease, "is spent, since the item has been settled")
    code = "VERIFICATION_REJECTED"
    session.ledger.record(
        LeaseEnded(item=lease.item, status="rejected", note=redact(reason)), Dropped(item=lease.item, reason=code)
    )
    message, details = f"{lease.item} is open again.", {"item_id": lease.item, "lease_id": lease.id}
    return Failure(
        code, message, "Hand it to a fixer.", waiting_on="fixer", status=code, details=details, is_own_work=True
    )


def _own_reply(row: BatchItem) -> FixReply:
    reply = row.fix_reply or FixReply()
    return attrs.evolve(reply, summary=row.summary or reply.summary, why=row.why or reply.why)


def _over(own: FixEvidence, shared: FixEvidence) -> FixEvidence:
    """*own*, with its gaps filled from *shared*."""
    reply = own.fix_reply or FixReply()
    reply = attrs.evolve(reply, commit_hash=reply.commit_hash or own.commit_hash)
    words = {name: value for name, value in attrs.asdict(reply, recurse=False).items() if value}
    is_validated = any(isinstance(report, str) or report.command for report in own.validation_commands)
    return FixEvidence(
        commit_hash=shared.commit_hash,
        files=own.files or reply.files or shared.files,
        validation_commands=(own if is_validated else shared).validation_commands,
        fix_reply=attrs.evolve(shared.fix_reply or FixReply(), **words),
        evidence_ref=own.evidence_ref or shared.evidence_ref,
    )


def _refuse_side_effects(data: dict[str, Any]) -> None:
    if claimed := [key for key in _SIDE_EFFECTS if key in data]:
        message = f"The response has `{claimed[0]}`, but only `agent publish` replies and resolves."
        raise bad_input("DIRECT_GITHUB_SIDE_EFFECT_FORBIDDEN", message, "Take it out.")


@contextmanager
def _rejecting(waiting_on: str, status: str | None = None) -> Iterator[None]:
    """What would be bad usage on the command line is, inside a file, a rejected response."""
    try:
        yield
    except Failure as failure:
        rejected = failure.but(status=failure.status or status)
        if failure.exit_code == BAD_INPUT:
            rejected = rejected.but(exit_code=BLOCKED, waiting_on=waiting_on, is_own_work=True)
        raise rejected from failure
