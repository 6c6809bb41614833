"""The provider. Every pull request command makes one, so what sends requests is imported on first use."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from gh_address_cr import PROGRAM
from gh_address_cr.api import Checkout, Context, Failure, Repository, Target, guards_reads
from gh_address_cr_launchpad.failures import INCOMPLETE
from gh_address_cr_launchpad.instance import NAME, Instance, instance_named_by
lazy from gh_address_cr.api import Change, Commit, Diff, Revision, Snapshot, bad_input
lazy from gh_address_cr_launchpad.client import Client
lazy from gh_address_cr_launchpad.fetching import Fetcher
lazy from gh_address_cr_launchpad.listing import look_up, proposed_from, proposed_into
lazy from gh_address_cr_launchpad.proposals import Proposals

_VARIABLES = ("LP_ACCESS_TOKEN", "LP_ACCESS_SECRET", "LP_CONSUMER_KEY", "LP_API_ROOT")


@guards_reads(INCOMPLETE)
class LaunchpadProvider:
    name = NAME

    def __init__(self, context: Context) -> None:
        self._context = context
        self._instance = Instance.configured(context.env)

    @cached_property
    def client(self) -> Client:
        return Client(self._context)

    @cached_property
    def _proposals(self) -> Proposals:
        return Proposals(self.client, self._context)

    @cached_property
    def _fetcher(self) -> Fetcher:
        return Fetcher(self.client, self._proposals)

    def parse(self, words: Sequence[str]) -> Target | None:
        if target := self._instance.parse(words):
            return target
        if other := instance_named_by(words):
            message = f"{words[0]} is not on the Launchpad instance that LP_API_ROOT selects."
            raise bad_input(
                "LAUNCHPAD_SETTING_INVALID", message, f"Set LP_API_ROOT={other.api}, with a token from there."
            )
        return None

    def read(self, target: Target, *, files: bool = False, rules: bool = False) -> Snapshot:
        return self._proposals.read(target, files=files)

    def diff(self, snapshot: Snapshot) -> Diff:
        return self._proposals.diff(snapshot.change)

    def repository(self, name: str | Checkout) -> Repository | None:
        if isinstance(name, str):
            return self._instance.repository(name)
        return next(iter(self._instance.remotes(name)), None)

    def open_changes(self, repository: Repository, branch: str | None = None) -> Sequence[Change]:
        if branch is None:
            return proposed_into(self.client, repository)
        remotes = self._instance.remotes(self._context.checkout) if self._context.checkout else []
        return proposed_from(self.client, remotes if repository in remotes else [repository], branch)

    def read_files(self, target: Target, commit: str, paths: Sequence[str]) -> Mapping[str, bytes]:
        with self._fetcher.tree(target, commit) as scratch:
            return scratch.read_files("FETCH_HEAD", paths)

    def commit_paths(self, target: Target, commit: str) -> Sequence[str]:
        return self._fetcher.commit_paths(target, commit)

    def read_revision(self, snapshot: Snapshot, commit: str) -> Revision | None:
        return self._proposals.revision(snapshot, commit)

    def read_commits(self, snapshot: Snapshot, commits: Sequence[str]) -> Sequence[Commit]:
        return [found for commit in commits for found in self._fetcher.commit(snapshot, commit)]

    def export(self, target: Target, commit: str, folder: Path) -> None:
        with self._fetcher.tree(target, commit) as scratch:
            scratch.export("FETCH_HEAD", folder)

    def diagnose(self, repository: Repository | None) -> Iterator[tuple[str, str | Failure]]:
        if not repository and self._context.checkout:
            repository = self.repository(self._context.checkout)
        ours = repository if repository and repository.provider == NAME else None
        if not (ours or any(self._context.env.get(name) for name in _VARIABLES)):
            return
        check = "launchpad_auth"
        try:
            anonymous = f"No token, so public proposals can only be read. To write, run: {PROGRAM} launchpad login"
            viewer = self.client.viewer()
            yield check, f"Logged in to {self._instance.host} as {viewer}." if viewer else anonymous
            if ours:
                check = "launchpad_repository"
                yield check, f"{look_up(self.client, ours).unique_name} can be read."
        except Failure as failure:
            yield check, failure
