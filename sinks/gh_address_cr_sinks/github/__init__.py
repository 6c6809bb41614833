"""Writes replies and reviews to GitHub.

Everything goes through a pending review. An account can have only one on a pull request, and nobody else sees it,
so a write that is repeated or half done shows before anything is public.
"""

from collections.abc import Iterator, Sequence

from gh_address_cr.api import OutgoingReview, Provider, Receipt, Replies, Snapshot, Write, guards_writes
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

    def join(self, review: Sequence[Write], replies: Sequence[Write]) -> Sequence[Write]:
        return plans.join(review, replies)

    @guards_writes(INCOMPLETE)
    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        assert isinstance(provider, GitHubProvider)
        client = provider.client(snapshot.change.target.repository)
        return Sending(client, snapshot, self._lessons).run(writes)
