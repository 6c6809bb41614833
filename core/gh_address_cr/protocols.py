"""What providers, sinks, producers and readers do. Abilities that only some have are small protocols of their own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

if TYPE_CHECKING:
    import click

    from gh_address_cr.errors import Failure
    from gh_address_cr.git import Checkout
    from gh_address_cr.model.findings import Posting, Reading, Report
    from gh_address_cr.model.forge import Change, Diff, Repository, Snapshot, Target
    from gh_address_cr.model.outgoing import OutgoingReview, Receipt, Replies, Write
    from gh_address_cr.source import ReviewRequest


class Provider(Protocol):
    """Reads one kind of forge. Every fault is a `Failure`."""

    name: str

    def parse(self, words: Sequence[str]) -> Target | None:
        """The target that one word (a URL) or two (repository, number) name, or None if it is another forge's.

        Send no request.
        """

    def read(self, target: Target, *, files: bool = False, rules: bool = False) -> Snapshot:
        """Read the pull request afresh, whole. *files* adds the changed files, and *rules* the required checks."""

    def diff(self, snapshot: Snapshot) -> Diff:
        """The change at the snapshot's head."""


@runtime_checkable
class ListsChanges(Protocol):
    def repository(self, name: str | Checkout) -> Repository | None:
        """The repository that a name, a URL or a checkout stands for, or None if it is another forge's.

        Send no request.
        """

    def open_changes(self, repository: Repository, branch: str | None = None) -> Sequence[Change]:
        """The open pull requests, or only those from *branch*."""


@runtime_checkable
class ReadsSource(Protocol):
    """Asked only for commits that the local checkout lacks."""

    def read_files(self, target: Target, commit: str, paths: Sequence[str]) -> Mapping[str, bytes]:
        """The content of those of *paths* that exist. *commit* may be a branch of the base repository."""

    def commit_paths(self, target: Target, commit: str) -> Sequence[str]:
        """The paths that one commit touched."""

    def export(self, target: Target, commit: str, folder: Path) -> None:
        """Write the commit's regular files into *folder*, running none of its hooks or filters."""


@runtime_checkable
class ReadsStacks(Protocol):
    def read_layers(self, targets: Sequence[Target]) -> Sequence[Snapshot]:
        """Read several layers of one stack in one pass, with their rules."""


@runtime_checkable
class Diagnoses(Protocol):
    def diagnose(self, repository: Repository | None) -> Iterable[tuple[str, str | Failure]]:
        """Named checks for `doctor`: what was found, or what is wrong. Yield none if the forge is not in use."""


@runtime_checkable
class FilesIssues(Protocol):
    def find_issues(self, repository: Repository, text: str) -> Sequence[tuple[str, str, str | None]]:
        """The number, URL and closing time of each issue whose body holds *text*."""

    def file_issue(self, repository: Repository, title: str, body: str) -> tuple[str, str]:
        """Open an issue, and return its number and URL."""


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
    def plan_replies(self, batch: Replies) -> Sequence[Write]: ...


@runtime_checkable
class SendsReviews(Protocol):
    def plan_review(self, review: OutgoingReview) -> Sequence[Write]: ...


@runtime_checkable
class JoinsPlans(Protocol):
    def join(self, review: Sequence[Write], replies: Sequence[Write]) -> Sequence[Write]:
        """One plan for a review and the replies that close fixed findings, so that readers are notified once."""


@runtime_checkable
class Previews(Protocol):
    """A dry run: it is sent the plan of the forge's own sink, and nothing is recorded."""

    is_dry_run: bool


class Producer(Protocol):
    """Makes findings. It runs in a thread of its own, beside other producers."""

    name: str

    def produce(self, request: ReviewRequest) -> Report: ...


@runtime_checkable
class TakesOptions(Protocol):
    """A producer with flags of its own on `review`. Their values arrive in `ReviewRequest.options`."""

    default_sink: str | None

    def options(self) -> Sequence[click.Option]: ...

    def is_selected(self, options: Mapping[str, Any]) -> bool:
        """Whether these values ask for the producer, although `--producer` does not name it."""


class Reader(Protocol):
    """Understands one review bot's comments."""

    name: str

    def read(self, posting: Posting) -> Reading | None:
        """None, for another author or an unknown layout, has the posting shown whole."""
