"""`agent resolve`: a selection, a disposition and its evidence, in one call."""

from datetime import datetime

import attrs

from gh_address_cr.agents import DEFAULT_AGENT, selection
from gh_address_cr.agents.arguments import require
from gh_address_cr.agents.settling import Settled, Terms, settle
from gh_address_cr.answer.validation import Run, parse_validation
from gh_address_cr.model.decisions import FIXES, Proposal, Word
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import BAD_INPUT, Failure, FailureKind
lazy from gh_address_cr.agents import responses
lazy from gh_address_cr.agents.formats import BatchActionResponse

# For outdated threads, --summary and --why are optional. This much the forge itself has shown.
_OUTDATED = "The commented lines have changed."


@attrs.frozen(kw_only=True)
class Order:
    """What the flags say."""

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
    def terms(self) -> Terms:
        return Terms(
            now=self.now,
            publish=self.publish or self.closed or self.sink is not None,
            sink=self.sink,
            run=Run(self.runs, self.run_timeout),
            partly=not (self.item or self.batch),
        )


def check_axes(order: Order) -> None:
    def refuse(code: str, message: str) -> Failure:
        return Failure(code, message, kind=FailureKind.BAD_INPUT, exit_code=BAD_INPUT, waiting_on="resolve_axis")

    has_evidence = order.commit or order.validations or order.runs
    if order.item and (order.batch or (order.files and not order.is_fix)):
        raise refuse("RESOLVE_AXIS_CONFLICT", "Select in one way: by an item, by --files or by --input.")
    if order.closed and (not order.item or order.stale or order.disposition == "trivial"):
        raise refuse("RESOLVE_AXIS_CONFLICT", "--closed takes one thread, and goes with neither --stale nor trivial.")
    said = order.summary or order.why or order.severity or order.severity_note or order.review_priority
    chosen = order.files or order.stale or order.disposition != "fix" or order.agent_id != DEFAULT_AGENT
    if order.batch and (has_evidence or said or chosen):
        raise refuse("RESOLVE_EVIDENCE_INCOHERENT", "With --input, the decisions and their evidence go in the file.")
    if not order.is_fix and has_evidence:
        message = f"`{order.disposition}` changes no code: leave out --commit, --validation and --run."
        raise refuse("RESOLVE_EVIDENCE_INCOHERENT", message)
    if order.disposition == "trivial" and not order.item:
        raise refuse("TRIVIAL_REQUIRES_ITEM_ID", "`trivial` is judged thread by thread: name one.")


def resolve(session: Session, order: Order, batch: BatchActionResponse | None) -> Settled:
    """*batch* is the content of the file that the order names."""
    if batch:
        return responses.submit_batch(session, batch, order.terms)
    return _resolve_item(session, order) if order.item else _resolve_files(session, order)


def _require_validation(session: Session, order: Order) -> None:
    given = order.validations or order.runs
    require("MISSING_VALIDATION_COMMANDS", validation=given or session.read().snapshot.settings.run)


def _resolve_item(session: Session, order: Order) -> Settled:
    if order.is_fix:
        require("MISSING_RESOLVE_ARGS", commit=order.commit, summary=order.summary, why=order.why)
        require("MISSING_FILES", files=order.files)
        _require_validation(session, order)
    elif order.disposition != "ack":
        require("MISSING_RESOLVE_ARGS", why=order.why)
    proposal = _proposal(order)
    return settle(session, lambda view: selection.one_item(view, proposal, closed=order.closed), order.terms)


def _resolve_files(session: Session, order: Order) -> Settled:
    if order.is_fix:
        require("MISSING_FIX_REPLY_COMMIT_HASH", commit=order.commit)
        _require_validation(session, order)
    else:
        require("MISSING_FILES", files=order.files)
        require("MISSING_HOMOGENEOUS_REASON", why=order.why)
    proposal = _proposal(order)
    if not (order.why.strip() or order.stale):
        raise selection.own_answers_needed(proposal, "One fix for several threads needs --why.")
    settled = settle(
        session,
        lambda view: selection.like_threads(session, view, proposal, stale=order.stale, now=order.now),
        order.terms,
    )
    first = next(iter(settled.refused.values()), None)
    if first and first.exit_code == BAD_INPUT and not settled.items:
        raise first
    return settled


def _proposal(order: Order) -> Proposal:
    summary = order.summary.strip() if order.is_fix else ""
    return Proposal(
        order.item or "",
        order.disposition,
        summary or order.why.strip() or (_OUTDATED if order.is_fix else ""),
        why=order.why if summary else "",
        commits=(order.commit,) if order.commit else (),
        files=order.files,
        validations=tuple(map(parse_validation, order.validations)),
        severity=order.severity,
        severity_note=order.severity_note,
        priority=order.review_priority,
        agent=order.agent_id,
    )
