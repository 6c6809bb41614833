"""Asks for another review, once for each reviewer and head."""

from collections.abc import Collection, Sequence

import attrs

from gh_address_cr.ledger.events import Delivered
from gh_address_cr.model.outgoing import Receipt, Write
from gh_address_cr.plugins.sinks import RequestsReviews
from gh_address_cr.policy.asking_again import to_ask_again
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View


@attrs.frozen
class ReviewAsked:
    login: str
    refusal: str | None = None  # Why the forge would not ask them.


class AskAgainErrand:
    def __init__(self, session: Session, planner: RequestsReviews, view: View, just_answered: Collection[str]) -> None:
        self.asked: list[ReviewAsked] = []
        self._session = session
        self._planner = planner
        # Worked out once, since a later read may lag behind our replies.
        logins = to_ask_again(view.items, view.snapshot, just_answered)
        self._keys = {login: f"review-request:{login}@{view.snapshot.change.head}" for login in logins}

    def plan(self, view: View) -> tuple[Sequence[Write], Sequence[str]]:
        state, due = self._session.ledger.state, {}
        for login, key in self._keys.items():
            if key in state.delivered:
                continue
            if login not in view.snapshot.requested_reviewers:
                due[login] = key
            elif key in state.queued:  # Our request has arrived, and its answer was lost.
                self.settle([Receipt("requested", login)])
        return self._planner.plan_review_requests(list(due), view.snapshot) if due else (), list(due.values())

    def settle(self, receipts: Sequence[Receipt]) -> None:
        for receipt in receipts:
            if receipt.kind in ("requested", "refused") and receipt.key in self._keys:
                self._session.ledger.record(Delivered(keys=(self._keys[receipt.key],)))
                self.asked.append(ReviewAsked(receipt.key, receipt.detail if receipt.kind == "refused" else None))
