"""What a sink does. Abilities that only some have are small protocols of their own."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

lazy from gh_address_cr.model.decisions import NewIssue
lazy from gh_address_cr.model.forge import Snapshot
lazy from gh_address_cr.model.outgoing import OutgoingReview, Receipt, Replies, Write
lazy from gh_address_cr.plugins.providers import Provider


@runtime_checkable
class Sink(Protocol):
    """Writes somewhere. Plans are pure, so that a dry run cannot differ from the real thing."""

    name: str
    provider: str | None  # The forge that it writes to, or None if it suits any target.

    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        """Carry out a plan, and yield each receipt as soon as it is certain.

        Never send a write twice: raise `UnknownOutcome`, and the core reads the forge and plans again.
        """


@runtime_checkable
class SendsReplies(Protocol):
    """A sink that can publish answers."""

    def plan_replies(self, batch: Replies) -> Sequence[Write]:
        """The writes that post the replies and then resolve the threads. Do no I/O here."""


@runtime_checkable
class SendsReviews(Protocol):
    """A sink that can deliver findings."""

    def plan_review(self, review: OutgoingReview) -> Sequence[Write]:
        """The writes that post the review. Do no I/O here."""


@runtime_checkable
class SendsIssues(Protocol):
    """With a provider that `ListsOwnIssues`, it gives the word `track`."""

    def plan_issues(self, issues: Sequence[NewIssue], snapshot: Snapshot) -> Sequence[Write]:
        """Each ends in a `posted` receipt with the issue's URL, or in a `refused` one, as when issues are off."""


@runtime_checkable
class RequestsReviews(Protocol):
    """A sink that can ask people to review again."""

    def plan_review_requests(self, logins: Sequence[str], snapshot: Snapshot) -> Sequence[Write]:
        """Ask each again, and remove nobody's request. Each ends in a `requested` or a `refused` receipt."""


@runtime_checkable
class JoinsPlans(Protocol):
    """A sink that can send a review and replies together."""

    def join(self, review: Sequence[Write], replies: Sequence[Write]) -> Sequence[Write]:
        """One plan for a review and the replies that close fixed findings, so that readers are notified once."""


@runtime_checkable
class Previews(Protocol):
    """A dry run: it is sent the plan of the forge's own sink, and nothing is recorded."""

    is_dry_run: bool
