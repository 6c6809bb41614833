"""Shows what came of a review."""

import heapq

from gh_address_cr.cli.kit import Invocation
from gh_address_cr.model.items import Standing, rank
from gh_address_cr.model.reviews import ReviewResult
from gh_address_cr.output import wire
from gh_address_cr.output.publication import show_dry_run
from gh_address_cr.output.summary import Layout, Outcome, show_summary
from gh_address_cr.session.session import Session, View
from gh_address_cr.support.errors import BLOCKED

_MOST_LISTED = 50  # Findings in the output of an ingest. `address` lists them all.


def show_review(
    invocation: Invocation, session: Session, result: ReviewResult | None, *, lean: bool = False, offline: bool = False
) -> int:
    if result is None:
        return summarise(invocation, session, session.view(), lean, None, {})
    delivery = result.delivery
    problems = [*(f"{name}: {why}" for name, why in result.problems.items()), *(delivery.refused if delivery else ())]
    report: wire.Json = {
        "findings_count": len(result.findings),
        "closed_count": len(result.closed),
        "left_out_count": result.left_out,
    }
    optional = {"summary": result.summary, "verdict": result.verdict, "usage": result.usage, "problems": problems}
    report |= {name: value for name, value in optional.items() if value}
    failed = Outcome(
        status="BLOCKED", reason_code="REVIEW_INCOMPLETE", waiting_on="external_review", advice=" ".join(problems)
    )
    for line in problems:
        invocation.warn(line)
    if delivery is None:
        if result.left_out and invocation.mode == "human":
            invocation.warn(f"--filter left out {result.left_out}.")
        return summarise(invocation, session, session.view(), lean, failed if problems else None, report, offline)
    exit_code = BLOCKED if problems else 0
    if delivery.output is not None:
        show_dry_run(invocation, delivery.output, report)
        if result.left_out and not session.dry:
            invocation.warn(f"--filter left out {result.left_out}.")
        return exit_code
    status = (
        {"status": failed.status, "reason_code": failed.reason_code} if problems else {"status": "REVIEW_DELIVERED"}
    )
    document = {**status, **wire.names(session.target), "sink": delivery.sink, "posted_count": delivery.posted}
    counts = f"{delivery.posted} delivered to {delivery.sink}, {len(result.closed)} closed, {result.left_out} left out"
    text = f"{session.target}: {len(result.findings)} findings, {counts}. {delivery.url}".strip()
    invocation.emit(document | report | {"url": delivery.url or None, "exit_code": exit_code}, text)
    return exit_code


def summarise(
    invocation: Invocation,
    session: Session,
    view: View,
    lean: bool,
    outcome: Outcome | None,
    extra: wire.Json,
    offline: bool = False,
) -> int:
    local = (item for item in view.items if not item.comments and item.standing is not Standing.SETTLED)
    listed = heapq.nsmallest(_MOST_LISTED, local, key=lambda item: rank(item.severity, item.priority))
    # Offline, the forge's comments are old news, and printing them would let a decision cover them.
    listed += () if offline else (item for item in view.items if item.comments)
    view = session.show(view, listed)
    layout = Layout(style="review", lean=lean, listed=[view.by_id[item.id] for item in listed])
    return show_summary(invocation, session, view, layout, outcome, extra)
