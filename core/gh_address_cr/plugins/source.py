"""The code under review."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from gh_address_cr.model.forge import Diff, Snapshot
from gh_address_cr.model.names import Target
from gh_address_cr.plugins.providers import Provider, ReadsSource
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.git import Checkout


class Source:
    """Reads a change's code: from local git if it has the commit, else from the forge."""

    def __init__(
        self, target: Target, provider: Provider, checkout: Checkout | None, snapshot: Callable[[], Snapshot]
    ) -> None:
        self.target = target
        self._provider = provider
        self._checkout = checkout
        self._read = snapshot
        self._paths: dict[str, Sequence[str]] = {}

    @cached_property
    def snapshot(self) -> Snapshot:
        return self._read()

    @cached_property
    def diff(self) -> Diff:
        return self._provider.diff(self.snapshot)

    def read(self, commit: str, paths: Sequence[str], *, from_forge: bool = False) -> Mapping[str, bytes]:
        """The content of those of *paths* that exist. Read a branch *from_forge*: the local one may be anything."""
        if not from_forge and (checkout := self._holder(commit)):
            return checkout.read_files(commit, paths)
        return self._forge().read_files(self.target, commit, paths)

    def export(self, commit: str, folder: Path) -> None:
        """Write the commit's regular files into *folder*, running none of its hooks or filters."""
        if checkout := self._holder(commit):
            checkout.export(commit, folder)
        else:
            self._forge().export(self.target, commit, folder)

    def commit_paths(self, commits: Sequence[str]) -> dict[str, Sequence[str]]:
        """The paths that each commit touched."""
        if self._checkout and (unknown := [commit for commit in commits if commit not in self._paths]):
            self._paths |= self._checkout.commit_paths(unknown)
        for commit in commits:
            if commit not in self._paths:
                self._paths[commit] = self._forge().commit_paths(self.target, commit)
        return {commit: self._paths[commit] for commit in commits}

    def _holder(self, commit: str) -> Checkout | None:
        return self._checkout if self._checkout and self._checkout.commit(commit) else None

    def _forge(self) -> ReadsSource:
        if not isinstance(self._provider, ReadsSource):
            raise Failure(
                "SOURCE_UNAVAILABLE",
                f"The code of {self.target} is not in this checkout, and {self._provider.name} cannot serve it.",
                "Fetch its branch, and run the command in that checkout.",
                kind=FailureKind.UNSUPPORTED,
                waiting_on="checkout",
                is_own_work=True,
            )
        return self._provider
