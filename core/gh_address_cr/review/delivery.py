"""Delivers a review's findings to a sink, each once."""

from collections.abc import Sequence

import attrs

from gh_address_cr.ledger.events import Delivered
from gh_address_cr.model.findings import Finding
from gh_address_cr.model.items import Item, rank
from gh_address_cr.model.markers import Marker
from gh_address_cr.model.outgoing import OutgoingReview, Receipt, Write
from gh_address_cr.model.reviews import Delivery, ReviewResult, ReviewSettings
from gh_address_cr.plugins.sinks import JoinsPlans, SendsReplies, SendsReviews, Sink
from gh_address_cr.plugins.source import Source
from gh_address_cr.publish.outbox import choose_sink, deliver
from gh_address_cr.publish.replying import ReplyErrand
from gh_address_cr.review.renumbering import as_the_diff_numbers
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.text import digest


def send_review(
    session: Session, source: Source, result: ReviewResult, settings: ReviewSettings, producers: Sequence[str]
) -> Delivery:
    sink, planner = choose_sink(session, settings.sink, SendsReviews)
    assert isinstance(planner, Sink)
    change = source.snapshot.change
    # A head is reviewed once, but a partial review may be followed by a whole one, and an objection by approval.
    key = digest(change.head, *producers, bool(result.problems), result.verdict == "approve", length=12)
    findings = as_the_diff_numbers(result.findings, source) if planner.provider else result.findings
    outgoing = OutgoingReview(
        snapshot=source.snapshot,
        diff=source.diff,
        # Lines that were counted at another head would point at the wrong code.
        findings=tuple(f if f.head == change.head else attrs.evolve(f, minor=True) for f in findings),
        marker=Marker("finding", settings.key or f"review-{key}"),
        summary=result.summary,
        verdict=result.verdict,
        incomplete=bool(result.problems),
        may_approve=settings.may_approve,
    )
    errand = ReviewErrand(session, planner, outgoing, to_forge=planner.provider is not None)
    with session.exclusive():
        view = session.read() if planner.provider and not session.dry else session.view()
        receipts = deliver(session, sink, errand, view)
    if planner.provider and any(receipt.kind in ("posted", "resolved") for receipt in receipts):
        session.read()
    return Delivery(
        sink=sink.name,
        posted=len(errand.planned - {receipt.key for receipt in receipts if receipt.kind == "refused"}),
        url=next((receipt.detail for receipt in receipts if receipt.kind == "posted"), ""),
        refused=tuple(receipt.detail for receipt in receipts if receipt.kind == "refused"),
        output=next((receipt.detail for receipt in receipts if receipt.kind == "output"), None),
    )


def _is_owed(item: Item, view: View) -> bool:
    """A review publishes no decision of the user's, unless an interrupted publish has begun to."""
    assert item.answer
    decision = item.answer.decision
    begun = (text for draft in view.snapshot.drafts for text in (draft.body, *(c.body for c in draft.comments)))
    return (
        decision.automatic
        or decision.marker.key in view.state.queued
        or any(decision.marker.key in text for text in begun)
    )


class ReviewErrand:
    def __init__(self, session: Session, planner: SendsReviews, review: OutgoingReview, *, to_forge: bool) -> None:
        self.planned: set[str] = set()
        self._session = session
        self._planner = planner
        self._review = review
        self._to_forge = to_forge
        self._replies = (
            ReplyErrand(session, planner, _is_owed) if to_forge and isinstance(planner, SendsReplies) else None
        )

    def plan(self, view: View) -> tuple[Sequence[Write], Sequence[str]]:
        """The review, and then the replies that close fixed findings, so that those never keep it from going out."""
        review = self._plan_review(view)
        replies, keys = self._replies.plan(view, after_review=bool(review)) if self._replies else ((), ())
        if review and replies and isinstance(self._planner, JoinsPlans):
            return self._planner.join(review, replies), (self._review.marker.key, *keys)
        return (*review, *replies), (self._review.marker.key, *keys)

    def _plan_review(self, view: View) -> Sequence[Write]:
        there = view.snapshot.posted_markers().keys() | view.state.delivered if self._to_forge else set()

        def is_due(finding: Finding) -> bool:
            item = view.by_id.get(finding.id)
            return item is not None and item.blocks and finding.marker.key not in there

        findings = sorted(filter(is_due, self._review.findings), key=lambda f: rank(f.severity, f.priority))
        self.planned.update(finding.marker.key for finding in findings)
        has_words = bool(self._review.summary or self._review.verdict) and self._review.marker.key not in there
        if self._to_forge and not findings and not has_words:
            return ()
        # The review stays pinned to the head that was reviewed, even if a push has come since.
        snapshot = attrs.evolve(view.snapshot, change=self._review.snapshot.change)
        return self._planner.plan_review(attrs.evolve(self._review, snapshot=snapshot, findings=tuple(findings)))

    def settle(self, receipts: Sequence[Receipt]) -> None:
        if self._replies:
            self._replies.settle(receipts)
        if self._to_forge and (keys := tuple(receipt.key for receipt in receipts if receipt.kind == "posted")):
            self._session.ledger.record(Delivered(keys=keys))
