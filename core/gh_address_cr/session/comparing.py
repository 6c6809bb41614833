"""Compares the pull request at two of its heads."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial

import attrs

from gh_address_cr.model.forge import ChangedFile, Snapshot
from gh_address_cr.model.history import Commit, Revision
from gh_address_cr.plugins.history import GitHistory, ReadsHistory
from gh_address_cr.plugins.providers import Provider
from gh_address_cr.plugins.source import Source
from gh_address_cr.policy.changes import changed_paths
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.git import Checkout

# Any other failure may pass, and must not turn a fix into one that was "not compared".
_FOR_GOOD = (FailureKind.NOT_FOUND, FailureKind.UNSUPPORTED, FailureKind.NO_PERMISSION, FailureKind.TOO_LARGE)
_MOST_FETCHED = 40  # A forge serves one commit a request.


@attrs.frozen
class Difference:
    before: Revision
    after: Revision
    paths: frozenset[str]  # The files in which the pull request's own diff differs.

    @property
    def base_moved(self) -> bool:
        return self.before.base != self.after.base

    def has_work_of(self, commit: Commit) -> bool:
        """False if each file of *commit* is as it was, because that came from the base or has been undone."""
        if not (self.base_moved or (self.before.complete and self.after.complete)):
            return True
        return not self._names.isdisjoint(commit.paths)

    @cached_property
    def _names(self) -> set[str | None]:
        return {*self.paths, *(file.old_path for file in self.after.files if file.path in self.paths)}


class Comparer:
    """For one snapshot. It asks git, or else the forge, and asks nothing twice."""

    def __init__(self, snapshot: Snapshot, provider: Provider, checkout: Checkout | None) -> None:
        self.snapshot = snapshot
        self.source = Source(snapshot.change.target, provider, checkout, lambda: snapshot)
        self._provider = provider
        self._checkout = checkout
        self._commits: dict[str, Commit] = {}
        self._asked: dict[int, set[str]] = defaultdict(set)  # By the place of the history.
        self._revision = cache(self._read_revision)
        self.between = cache(self._between)
        self.files = cache(self._files)
        self._differing = cache(checkout.differing) if checkout else lambda one, other: None

    def commits(self, ids: Sequence[str]) -> list[Commit]:
        """Those of *ids* that can be read, in their order. An id may be abbreviated."""
        for place in range(len(self._histories)):
            self._read_commits(place, ids)
        return [self._commits[name] for name in ids if name in self._commits]

    def are_too_many(self, ids: Sequence[str]) -> bool:
        """Whether reading these commits would take too many requests."""
        if self._checkout:
            self._read_commits(0, ids)
        return sum(name not in self._commits for name in ids) > _MOST_FETCHED

    def _read_commits(self, place: int, ids: Sequence[str]) -> None:
        if unknown := [name for name in ids if name not in self._commits and name not in self._asked[place]]:
            self._asked[place].update(unknown)
            lengths = set(map(len, unknown))
            found = _unless_gone(partial(self._histories[place].read_commits, self.snapshot, unknown)) or ()
            self._commits |= {commit.id[:length]: commit for commit in found for length in lengths}

    def outlines(self, ids: Sequence[str]) -> list[Commit]:
        """Each of *ids*, with at least its paths. Where nothing knows those, it has all of the pull request's."""
        read = {commit.id: commit for commit in self.commits(ids)}
        return [read.get(commit) or Commit(id=commit, files=self._files_of(commit)) for commit in ids]

    def _files(self, commit: str, paths: frozenset[str]) -> Mapping[str, bytes] | None:
        return _unless_gone(lambda: self.source.read(commit, sorted(paths))) if paths else {}

    def alike(self, one: str, other: str, paths: frozenset[str]) -> set[str]:
        """Those of *paths* that are known to have the same content at both commits."""
        if (differing := self._differing(one, other)) is not None:
            return set(paths) - differing
        first, second = self.files(one, paths), self.files(other, paths)
        return set() if first is None or second is None else {p for p in paths if first.get(p) == second.get(p)}

    def _between(self, then: str, now: str) -> Difference | None:
        """None if it cannot be told. Both sides come from one place, since git and a forge cut diffs differently."""
        for place in range(len(self._histories)):
            if (before := self._revision(place, then)) and (after := self._revision(place, now)):
                paths = changed_paths(before, after)
                if paths and before.base != after.base:
                    paths -= self.alike(then, now, frozenset(paths))  # The base has taken over a part of the change.
                if paths or (before.complete and after.complete):
                    return Difference(before, after, frozenset(paths))
        return None

    @cached_property
    def _histories(self) -> list[ReadsHistory]:
        local: list[ReadsHistory] = [GitHistory(self._checkout)] if self._checkout else []
        return [*local, self._provider] if isinstance(self._provider, ReadsHistory) else local

    def _read_revision(self, place: int, commit: str) -> Revision | None:
        return _unless_gone(lambda: self._histories[place].read_revision(self.snapshot, commit))

    def _files_of(self, commit: str) -> tuple[ChangedFile, ...]:
        paths = _unless_gone(lambda: self.source.commit_paths([commit])[commit])
        return self.source.diff.files if paths is None else tuple(ChangedFile(path=path) for path in paths)


def _unless_gone[T](read: Callable[[], T]) -> T | None:
    try:
        return read()
    except Failure as failure:
        if failure.kind not in _FOR_GOOD:
            raise
        return None
