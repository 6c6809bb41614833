"""Writes replies and reviews to GitLab, each as a note of its own.

Drafts would notify once, but GitLab publishes all of a user's together, a person's too, and not atomically.
"""

from collections.abc import Iterator, Sequence

from gh_address_cr.api import OutgoingReview, Provider, Receipt, Replies, Snapshot, Write, guards_writes
from gh_address_cr_gitlab.failures import CAUSES
from gh_address_cr_gitlab.provider import GitLabProvider
lazy from gh_address_cr.api import CheckRun, NewIssue
lazy from gh_address_cr_sinks.gitlab.plans import issue_of, replies, review_of
lazy from gh_address_cr_sinks.gitlab.sending import Sending


class GitLabSink:
    name = "gitlab"
    provider: str | None = "gitlab"

    def plan_replies(self, batch: Replies) -> Sequence[Write]:
        return list(replies(batch))

    def plan_review(self, review: OutgoingReview) -> Sequence[Write]:
        return list(review_of(review))

    def plan_issues(self, issues: Sequence[NewIssue], snapshot: Snapshot) -> Sequence[Write]:
        return list(map(issue_of, issues))

    def plan_reruns(self, runs: Sequence[CheckRun]) -> Sequence[Write]:
        return [Write("retry", {"job": run.id, "key": run.key}) for run in runs]

    def plan_review_requests(self, logins: Sequence[str], snapshot: Snapshot) -> Sequence[Write]:
        return [Write("request_review", {"login": login}) for login in logins]

    @guards_writes(CAUSES.incomplete)
    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        assert isinstance(provider, GitLabProvider)
        return Sending(provider.client(snapshot.change.target.repository), snapshot.change).run(writes)
