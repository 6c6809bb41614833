"""The files that a linter saw, which may hold edits and commits that the pull request lacks."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from gh_address_cr.ledger.state import Awaited
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.policy.closing import content_digest
from gh_address_cr.support.git import Checkout


class WorkTree:
    """A checkout of the pull request. *snapshot* is the latest read, which offline may be old or empty."""

    def __init__(self, checkout: Checkout, commit: str, snapshot: Snapshot) -> None:
        self._checkout = checkout
        self._commit = commit
        self._snapshot = snapshot
        head = snapshot.change.head
        self.uncommitted = checkout.differing(commit) or set()
        # None if git lacks the head, so that any file may differ from it.
        self._off_head = self.uncommitted if head == commit else checkout.differing(head) if head else None

    def own(self, paths: Iterable[str]) -> dict[str, bytes]:
        """The content of those of *paths* that may be otherwise at the head or in the last commit."""
        if self._off_head is None:
            differing = self._checkout.tracked() | self._untracked
        else:
            differing = self._off_head | self.uncommitted | self._untracked
        return {path: data for path in differing.intersection(paths) if (data := self._read(path)) is not None}

    def lacks(self, path: str) -> bool:
        return not (self._checkout.root / path).exists()

    def awaited(self, closing: Mapping[str, str]) -> Awaited | None:
        """What the head must hold before this run closes findings, whose paths are given by id. None if it does.

        Any tracked file counts: a finding can vanish through a change to a setting, or to another module.
        """
        paths: Collection[str] = {*self.uncommitted, *closing.values()} if self._off_head is None else self._off_head
        if not paths:
            return None
        is_ahead = not self.uncommitted and self._commit not in self._snapshot.commits
        files = {path: content_digest(self._read(path)) for path in sorted(paths) if path}
        return Awaited(files=files, commit=self._commit if is_ahead else None, items=tuple(closing))

    @cached_property
    def _untracked(self) -> set[str]:
        return self._checkout.untracked()

    def _read(self, path: str) -> bytes | None:
        file = self._checkout.root / path
        return file.read_bytes() if file.is_file(follow_symlinks=False) else None
