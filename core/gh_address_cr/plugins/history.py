"""Earlier heads of a pull request: the ability to read them, and git's way of doing so."""

import re
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from gh_address_cr.model.diff import changed_file, sections
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.history import Commit, Revision, revision_of
from gh_address_cr.support.git import Checkout

_COMMIT = re.compile(r"^\x01([0-9a-f ]+)$", re.M)


@runtime_checkable
class ReadsHistory(Protocol):
    """Lets fixes be compared where the checkout lacks the commits. Without it they are "not compared"."""

    def read_revision(self, snapshot: Snapshot, commit: str) -> Revision | None:
        """The pull request when *commit*, which may be abbreviated, was its head. None if that is gone."""

    def read_commits(self, snapshot: Snapshot, commits: Sequence[str]) -> Sequence[Commit]:
        """Those of *commits* that can be read."""


class GitHistory:
    """`ReadsHistory` from a git repository, with the same few processes for any number of commits."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._bases: dict[tuple[str, str], list[str] | None] = {}

    def read_revision(self, snapshot: Snapshot, commit: str) -> Revision | None:
        """The pull request's own diff as it was at *commit*, or None if the checkout cannot tell."""
        key = (snapshot.change.base, snapshot.change.head)
        if key not in self._bases:
            self._bases[key] = self._base_commits(snapshot)
        if (bases := self._bases[key]) is None or not re.fullmatch(r"[0-9a-f]{4,64}", commit):
            return None
        if not bases:  # A repository's only branch.
            fork = self._checkout.commit(commit) and self._checkout.text("hash-object", "-t", "tree", "--stdin")
        else:
            fork = self._checkout.query("merge-base", commit, *bases)
        if not fork:
            return None
        commits = self._checkout.text("rev-list", "--reverse", commit, "--not", *bases, "--").split()
        return revision_of(self._checkout.diff("-U1", fork, commit, "--"), base=fork, commits=tuple(commits))

    def read_commits(self, snapshot: Snapshot, commits: Sequence[str]) -> Sequence[Commit]:
        """Those commits, each with its parents and what it changed."""
        parts = _COMMIT.split(self._checkout.patches(commits, "%x01%H %P"))[1:]
        found = []
        for hashes, diff in zip(parts[::2], parts[1::2], strict=True):
            commit, *parents = hashes.split()
            if parents or not self._checkout.is_shallow():
                files = tuple(map(changed_file, sections(diff.rstrip("\n"))))
                found.append(Commit(id=commit, parents=tuple(parents), files=files))
        return found

    def _base_commits(self, snapshot: Snapshot) -> list[str] | None:
        """Commits of the base, or None if git lacks the pull request's. The base's own tip is often not fetched."""
        own, tip = set(snapshot.commits), snapshot.change.base
        parents = self._checkout.parents([*own, tip] if tip else [*own])
        if not own <= parents.keys() or (not all(parents[commit] for commit in own) and self._checkout.is_shallow()):
            return None
        outside = {parent for commit in own for parent in parents[commit]} - own
        return sorted(outside | ({tip} & parents.keys()))
