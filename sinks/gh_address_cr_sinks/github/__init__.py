"""Writes replies and reviews to GitHub.

Each of those goes through a pending review. An account can have only one on a pull request, and nobody else sees it,
so a write that is repeated or half done shows before anything is public.
"""

from collections.abc import Iterator, Sequence

from gh_address_cr.api import (
    CheckRun,
    NewIssue,
    OutgoingReview,
    Provider,
    Receipt,
    Replies,
    Snapshot,
    Write,
    guards_writes,
)
from gh_address_cr_github.failures import INCOMPLETE
from gh_address_cr_github.provider import GitHubProvider
from gh_address_cr_sinks.github import plans
from gh_address_cr_sinks.github.sending import Lessons, Sending


class GitHubSink:
    name = "github"
    provider: str | None = "github"

    def __init__(self) -> None:
        self._lessons = Lessons()

    def plan_replies(self, batch: Replies) -> Sequence[Write]:
        return list(plans.replies(batch))

    def plan_review(self, review: OutgoingReview) -> Sequence[Write]:
        return list(plans.review(review))

    def plan_issues(self, issues: Sequence[NewIssue], snapshot: Snapshot) -> Sequence[Write]:
        return list(map(plans.issue, issues))

    def plan_review_requests(self, logins: Sequence[str], snapshot: Snapshot) -> Sequence[Write]:
        return [Write("request_review", {"login": login}) for login in logins]

    def plan_reruns(self, runs: Sequence[CheckRun]) -> Sequence[Write]:
        return [Write("rerun", {"key": run.key, "run_id": run.id, "attempt": run.attempt + 1}) for run in runs]

    def join(self, review: Sequence[Write], replies: Sequence[Write]) -> Sequence[Write]:
        return plans.join(review, replies)

    @guards_writes(INCOMPLETE)
    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        assert isinstance(provider, GitHubProvider)
        client = provider.client(snapshot.change.target.repository)
        return Sending(client, snapshot, self._lessons).run(writes)
