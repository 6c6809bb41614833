"""What came of a review."""

from pathlib import Path
from typing import Any, NotRequired

from gh_address_cr.model.reviews import Delivery, ReviewResult
from gh_address_cr.output import wire
from gh_address_cr.output.publication import HeldRow, render_sink_output
from gh_address_cr.output.shapes import Named, if_any
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.summary import Outcome, ReviewCounts, render_summary
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.listing import Listing
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import BLOCKED, WAITING

_INCOMPLETE = "REVIEW_INCOMPLETE"


class DryRun(Named, ReviewCounts):
    """The output under `--sink stdout`. Each write has a `kind`, and its other fields depend on the sink."""

    sink: str
    writes: list[dict[str, Any]]
    held: NotRequired[list[HeldRow]]


class DeliveryDocument(Named, ReviewCounts):
    """The output of `review` with a sink that prints no document of its own."""

    sink: str
    posted_count: int
    url: str | None
    exit_code: int
    reason_code: NotRequired[str]


def render_findings(session: Session, result: ReviewResult | None, listing: Listing) -> Shown:
    """Findings that stay in the session."""
    problems = _problems(result) if result else []
    failed = Outcome(status="BLOCKED", reason_code=_INCOMPLETE, waiting_on="external_review", advice=" ".join(problems))
    shown = render_summary(
        session, listing, "review", failed if problems else None, _report(result) if result else None
    )
    return shown._replace(warnings=[*problems, *(_doubts(result) if result else ())])


def render_review_request(session: Session, request: Path, listing: Listing) -> Shown:
    waiting = Outcome(
        status="WAITING_FOR_EXTERNAL_REVIEW",
        reason_code="WAITING_FOR_EXTERNAL_REVIEW",
        waiting_on="external_review",
        exit_code=WAITING,
        advice=f"No producer has reviewed this head. Follow {request}, then run: {command(session.target, 'review')}",
        artifact=request,
    )
    return render_summary(session, listing, "review", waiting)


def render_delivery(session: Session, result: ReviewResult, delivery: Delivery) -> Shown:
    """Findings that went to a sink."""
    problems, report = _problems(result), _report(result)
    exit_code = BLOCKED if problems else 0
    if delivery.output is not None:
        unsaid = [left_out(result)] if result.left_out and not session.dry else []
        shown = render_sink_output(delivery.output, report, exit_code, dry=session.dry)
        return shown._replace(warnings=[*problems, *unsaid, *_doubts(result)])
    document: DeliveryDocument = {
        "status": "BLOCKED" if problems else "REVIEW_DELIVERED",
        **wire.names(session.target),
        "sink": delivery.sink,
        "posted_count": delivery.posted,
        **report,
        "url": delivery.url or None,
        "exit_code": exit_code,
    }
    if problems:
        document["reason_code"] = _INCOMPLETE
    counts = f"{delivery.posted} delivered to {delivery.sink}, {len(result.closed)} closed, {result.left_out} left out"
    text = f"{session.target}: {len(result.findings)} findings, {counts}. {delivery.url}".strip()
    return Shown(document, text, exit_code, warnings=[*problems, *_doubts(result)])


def left_out(result: ReviewResult) -> str:
    return f"--filter left out {result.left_out}."


def _doubts(result: ReviewResult) -> list[str]:
    lines = []
    if result.closed_unchanged:
        lines.append(
            f"{result.closed_unchanged} of the {len(result.closed)} closed were in files that have not changed. "
            "If the run left those out, run it on all files, and use --path for a partial run."
        )
    if result.awaiting:
        lines.append(f"{result.awaiting} no longer reported will close once the code that the run saw is pushed.")
    return lines


def _problems(result: ReviewResult) -> list[str]:
    refused = result.delivery.refused if result.delivery else ()
    return [*(f"{name}: {why}" for name, why in result.problems.items()), *refused]


def _report(result: ReviewResult) -> ReviewCounts:
    counts: ReviewCounts = {
        "findings_count": len(result.findings),
        "closed_count": len(result.closed),
        "closed_unchanged_count": result.closed_unchanged,
        "left_out_count": result.left_out,
    }
    said: ReviewCounts = {
        "awaiting_push_count": result.awaiting,
        "summary": result.summary,
        "usage": dict(result.usage),
        "problems": _problems(result),
    }
    if result.verdict:
        said["verdict"] = result.verdict
    return {**counts, **if_any(said)}
