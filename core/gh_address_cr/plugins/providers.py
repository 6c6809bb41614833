"""What a provider does. Abilities that only some forges have are small protocols of their own."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

lazy from gh_address_cr.model.forge import Change, Comment, Diff, Snapshot
lazy from gh_address_cr.model.names import Repository, Target
lazy from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.support.git import Checkout


class Provider(Protocol):
    """Reads one kind of forge. Every fault is a `Failure`."""

    name: str

    def parse(self, words: Sequence[str]) -> Target | None:
        """The target that one word (a URL) or two (repository, number) name, or None if it is another forge's.

        Send no request.
        """

    def read(self, target: Target, *, files: bool = False, rules: bool = False) -> Snapshot:
        """Read the pull request afresh, whole. *files* adds the changed files.

        *rules* asks for the required checks and the merge state even where they cost further requests.
        """

    def diff(self, snapshot: Snapshot) -> Diff:
        """The change at the snapshot's head."""


@runtime_checkable
class ListsChanges(Protocol):
    """A provider that lists open pull requests, for commands with no target and for `watch`."""

    def repository(self, name: str | Checkout) -> Repository | None:
        """The repository that a name, a URL or a checkout stands for, or None if it is another forge's.

        Send no request.
        """

    def open_changes(self, repository: Repository, branch: str | None = None) -> Sequence[Change]:
        """The open pull requests, or only those from *branch*."""


@runtime_checkable
class ConnectsEarly(Protocol):
    """A provider that opens its connection while the command still loads."""

    def connect(self, repository: Repository) -> None:
        """A read is about to follow: begin to open its connection, with `Site.connect`. Send no request."""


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
    """A provider that reads several layers of a stack in one pass."""

    def read_layers(self, targets: Sequence[Target]) -> Sequence[Snapshot]:
        """Read several layers of one stack in one pass, with their rules."""


@runtime_checkable
class Diagnoses(Protocol):
    """A provider that adds checks to `doctor`."""

    def diagnose(self, repository: Repository | None) -> Iterable[tuple[str, str | Failure]]:
        """Named checks for `doctor`: what was found, or what is wrong. Yield none if the forge is not in use."""


@runtime_checkable
class ReadsSettings(Protocol):
    """A provider that serves the default branch's settings file, for `doctor`."""

    def default_settings_file(self, repository: Repository) -> bytes | None:
        """`SETTINGS_FILE` on the default branch, for `doctor`. A pull request's comes with its snapshot."""


@runtime_checkable
class FilesIssues(Protocol):
    """A provider that can file the report of `submit-feedback`."""

    def find_issues(self, repository: Repository, text: str) -> Sequence[tuple[str, str, str | None]]:
        """The number, URL and closing time of each issue whose body holds *text*."""

    def file_issue(self, repository: Repository, title: str, body: str) -> tuple[str, str]:
        """Open an issue, and return its number and URL."""


@runtime_checkable
class ListsOwnIssues(Protocol):
    """A provider that lists the issues that we filed, so that `track` files each only once."""

    def own_issues(self, snapshot: Snapshot) -> Iterable[Comment]:
        """The description of each issue, open or closed, that our login has opened since the pull request was opened.

        It keeps `track` from filing twice, so do not use a search index, which lags.
        """
