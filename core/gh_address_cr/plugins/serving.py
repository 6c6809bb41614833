"""What the service may ask of a provider that lists changes. What a forge cannot do is off, and no error."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, Protocol, runtime_checkable

import attrs

from gh_address_cr.model.forge import Comment
from gh_address_cr.model.names import Repository, Target
lazy from gh_address_cr.plugins.providers import Provider


class OpenChange(NamedTuple):
    """An open pull request, as a poll sees it."""

    number: str
    url: str
    title: str
    head: str
    is_draft: bool
    stamp: str  # Its comments are read again whenever this changes.


@attrs.frozen(kw_only=True)
class Link:
    """A pull request or an issue that a text names. An issue's `target` has the issue's number."""

    target: Target
    url: str
    kind: Literal["pull", "issues"] = "pull"

    @property
    def repository(self) -> Repository:
        return self.target.repository

    @property
    def number(self) -> str:
        return self.target.number


@attrs.frozen(kw_only=True)
class Issue:
    """An issue on a forge, as a task reads it."""

    title: str
    posts: tuple[Comment, ...]  # Its description, then its comments.
    revision: str  # The repository's default branch, as `ReadsSource.export` takes it.


@attrs.frozen(kw_only=True)
class Credentials:
    """What the service's config gives a forge in place of the user's login. Ask for a secret at each use."""

    host: str = ""  # Empty for the forge's usual one.
    token: Callable[[], str] | None = attrs.field(default=None, repr=False)
    app_id: str = ""
    private_key: Callable[[], str] | None = attrs.field(default=None, repr=False)
    read_only: bool = False  # They are for a task, which must not be able to write.


@runtime_checkable
class Polls(Protocol):
    """A provider that tells the service cheaply which pull requests have changed."""

    def poll(self, repository: Repository, cursor: str) -> tuple[Sequence[OpenChange], str]:
        """Every open pull request, and the *cursor* for the next poll. The first is empty."""


@runtime_checkable
class KnowsMembers(Protocol):
    """A provider that knows who may give the service commands."""

    def may_command(self, repository: Repository, login: str) -> bool:
        """Whether this person may give `/review` and `/bot`. Raise if the forge cannot be asked."""


@runtime_checkable
class KnowsViewer(Protocol):
    """A provider that can say whose login it uses, without reading a pull request."""

    def viewer(self, repository: Repository) -> str | None:
        """Our own login, without reading a pull request."""


@runtime_checkable
class FindsDestinations(Protocol):
    """A forge whose targets name the repository that a change comes from."""

    def destination(self, target: Target, among: Sequence[Repository]) -> Repository | None:
        """The one of these repositories that *target* would be merged into."""


@runtime_checkable
class ReadsIssues(Protocol):
    """A provider that reads issues, so that tasks can triage them."""

    def link(self, text: str) -> Link | None:
        """The issue or pull request whose URL *text* starts with. Send no request."""

    def read_issue(self, link: Link) -> Issue | None:
        """None if it turns out to be a pull request."""


@runtime_checkable
class ShowsDiffs(Protocol):
    """A provider that has a page for a pull request's diff, to which the dashboard links."""

    def diff_url(self, target: Target) -> str:
        """The page on which people read the change. Send no request."""


@runtime_checkable
class ListsRepositories(Protocol):
    """A provider that suggests repositories for the dashboard's settings."""

    def repository_names(self) -> Iterable[str]:
        """Those that our credentials can see, as `ListsChanges.repository` takes them."""


@runtime_checkable
class TakesCredentials(Protocol):
    """A provider that the service can give a host and a token of its own."""

    def acting_as(self, credentials: Credentials) -> Provider:
        """A provider like this one that uses *credentials*. Where they hold no secret, it keeps the user's login."""

    def check_credentials(self, repository: Repository | None = None) -> None:
        """Raise if they could never work, or are for another host than *repository*'s. Send no request.

        The kind `NO_LOGIN` says that there are none.
        """
