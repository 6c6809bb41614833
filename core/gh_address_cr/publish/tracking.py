"""Files the issues of `track`, before the replies that link them."""

from collections.abc import Sequence

from gh_address_cr.ledger.events import Dropped, Filed
from gh_address_cr.model.decisions import NewIssue
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.outgoing import Receipt, Write
from gh_address_cr.plugins.providers import ListsOwnIssues
from gh_address_cr.plugins.sinks import SendsIssues
from gh_address_cr.policy.standing import is_public
from gh_address_cr.publish.outbox import Held
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.deadline import Tries

# Seconds before each further look for an issue that we may have filed. A second one could not be taken back.
_PAUSES = (1, 2)
_NOT_YET_FILED = "<the new issue's link>"


class IssueErrand:
    def __init__(self, session: Session, planner: SendsIssues, provider: ListsOwnIssues) -> None:
        self.links: dict[str, str] = {}  # By item id.
        self.held: list[Held] = []
        self._session = session
        self._planner = planner
        self._provider = provider
        self._due: dict[str, tuple[Item, NewIssue]] = {}  # By the key of the issue's marker.

    def plan(self, view: View) -> tuple[Sequence[Write], Sequence[str]]:
        self._due = {issue.marker.key: (item, issue) for item in view.items if (issue := _lacked_by(item))}
        tries = Tries(_PAUSES)
        while self._due:
            self._adopt_filed(view)
            if view.state.queued.isdisjoint(self._due) or not tries.again():
                break
        issues, keys = [issue for _, issue in self._due.values()], list(self._due)
        if self._session.dry:  # So that the replies can be shown too.
            self._session.ledger.record(*(Filed(item=item.id, url=_NOT_YET_FILED) for item, _ in self._due.values()))
        return self._planner.plan_issues(issues, view.snapshot) if issues else (), keys

    def settle(self, receipts: Sequence[Receipt]) -> None:
        for receipt in receipts:
            if receipt.key not in self._due:
                continue
            item, _ = self._due.pop(receipt.key)
            if receipt.kind == "posted":
                self.links[item.id] = receipt.detail
                self._session.ledger.record(Filed(item=item.id, url=receipt.detail))
            else:
                why = f"No issue could be filed: {receipt.detail.rstrip('.')}. Answer it with `defer` instead."
                self.held.append(Held(item, "ISSUE_REFUSED", why))
                self._session.ledger.record(Dropped(item=item.id, reason="ISSUE_REFUSED"))

    def _adopt_filed(self, view: View) -> None:
        for issue in self._provider.own_issues(view.snapshot):
            self.settle([Receipt("posted", marker.key, issue.url) for marker in issue.markers])
            if not self._due:
                return


def _lacked_by(item: Item) -> NewIssue | None:
    is_due = item.standing is Standing.READY and not is_public(item)
    return item.answer.decision.issue if item.answer and is_due else None
