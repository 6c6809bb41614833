"""A review whose findings a producer hands over in files."""

from pathlib import Path
from typing import Any, NamedTuple

import attrs

from gh_address_cr.ledger.events import HandedOver
from gh_address_cr.model.findings import Finding
from gh_address_cr.model.reviews import ReviewResult, ReviewSettings
from gh_address_cr.plugins.producers import ReviewRequest
from gh_address_cr.plugins.sinks import SendsReviews
from gh_address_cr.publish.outbox import choose_sink
from gh_address_cr.review import handoff, reviewing
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.text import json_text


class HandoffOutcome(NamedTuple):
    result: ReviewResult | None  # Of what was taken in or delivered just now.
    request: Path | None = None  # What a producer must follow, while this head has no review.


def review_by_handoff(session: Session, settings: ReviewSettings, *, files: bool) -> HandoffOutcome:
    handed = handoff.handed_over(session)
    result = _take(session, handed, settings) if handed else None
    view = session.view() if result else session.read(files=files)
    if not (handoff.is_reviewed(view) or (result and result.problems)):
        return HandoffOutcome(result, handoff.request_review(session, view))
    if settings.sink and not result:
        result = reviewing.deliver_open_findings(session, view, settings)
    return HandoffOutcome(result)


def convert_blocks(session: Session, data: bytes, path: Path | None) -> list[dict[str, Any]]:
    """`finding` blocks as findings JSON, which also goes to *path*. It ingests nothing."""
    context = session.app.context
    request = ReviewRequest(
        source=session.source(),
        root=context.checkout.root if context.checkout else context.cwd,
        workspace=session.workspace,
        options={"data": data, "format": "blocks"},
    )
    rows = [_finding_row(finding) for finding in session.app.producer("input").produce(request).findings]
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json_text(rows, indent=2), encoding="utf-8")
    return rows


def _take(session: Session, handed: handoff.Handed, settings: ReviewSettings) -> ReviewResult:
    if settings.sink:
        choose_sink(session, settings.sink, SendsReviews)  # So that bad input below is the file's.
    options = {**settings.options, "data": handed.data}
    settings = attrs.evolve(settings, options=options, head=session.ledger.state.requested_head)
    try:
        result = reviewing.review(session, ["input"], settings)
    except Failure as failure:
        if failure.kind is not FailureKind.BAD_INPUT:
            raise
        message = f"{handed.path}: {failure.message}"
        raise failure.but(code="INVALID_PRODUCER_OUTPUT", message=message, status="FAILED") from failure
    session.ledger.record(HandedOver(name=handed.path.name, digest=handed.digest))
    return result


def _finding_row(finding: Finding) -> dict[str, Any]:
    fields = ("title", "body", "path", "line", "severity", "category", "confidence")
    row = {name: getattr(finding, name) for name in fields} | {"head_sha": finding.head}
    return {name: value for name, value in row.items() if value is not None}
