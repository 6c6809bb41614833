"""A branch of a local repository, against its base."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from gh_address_cr.api import Checkout, Failure, FailureKind
lazy from gh_address_cr.api import ChangedFile, changed_file, hunks, sections

_USUAL_BASES = (
    "refs/remotes/origin/HEAD",
    "refs/heads/main",
    "refs/heads/master",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
)


class Branch:
    def __init__(self, checkout: Checkout, name: str, named_base: str = "") -> None:
        self.checkout = checkout
        self.name = name
        self.named_base = named_base

    @cached_property
    def head(self) -> str:
        return self._commit(f"refs/heads/{self.name}", "Commit something on it first.")

    @cached_property
    def base_ref(self) -> str:
        """Empty for a repository's only branch, whose whole history is the change."""
        if self.named_base:
            return self.named_base
        existing = self.checkout.text("for-each-ref", "--format=%(refname)", *_USUAL_BASES).split()
        others = (ref for ref in _USUAL_BASES if ref in existing and ref != f"refs/heads/{self.name}")
        return next(others, "").removeprefix("refs/heads/").removeprefix("refs/remotes/")

    @cached_property
    def base(self) -> str:
        if not self.base_ref:
            return self.checkout.text("hash-object", "-t", "tree", "--stdin")  # The empty tree.
        tip = self._commit(self.base_ref, "Name a branch or commit that exists, as in `local:main`.")
        return self.checkout.query("merge-base", tip, self.head) or tip

    def commits(self) -> tuple[str, ...]:
        since = [f"^{self.base}"] if self.base_ref else []
        return tuple(self.checkout.text("rev-list", "--reverse", self.head, *since).split())

    def diff(self, base: str, head: str) -> tuple[str, tuple[ChangedFile, ...]]:
        text = self.checkout.diff("-U3", base, head)
        return text, tuple(map(changed_file, sections(text)))

    def changes_since(self, commit: str) -> dict[str, ChangedFile] | None:
        """What has happened to each file since *commit*, by its name then. None if git has dropped the commit."""
        if commit == self.head:
            return {}
        if not self.checkout.commit(commit):
            return None
        files = map(changed_file, sections(self.checkout.diff("-U0", "--inter-hunk-context=0", commit, self.head)))
        return {file.old_path or file.path: file for file in files}

    def _commit(self, revision: str, remedy: str) -> str:
        if found := self.checkout.commit(revision):
            return found
        message = f"{self.checkout.root} has no commit {revision}."
        raise Failure(
            "INVALID_REPO", message, remedy, kind=FailureKind.NO_TARGET, waiting_on="pr_scope", status="FAILED"
        )


def git_dir(checkout: Checkout) -> Path:
    """The one that all of a repository's work trees share."""
    if (own := checkout.root / ".git").is_dir():
        return own.resolve()
    return (checkout.root / checkout.text("rev-parse", "--git-common-dir")).resolve()


def follow(line: int, changes: Sequence[tuple[range, range]]) -> int | None:
    """Where a line is after the hunks of a diff with no context, or None if they changed it."""
    shift = 0
    for old, new in changes:
        if line in old:
            return None
        # An insertion has no old lines, and is numbered by the line that it follows.
        if line >= old.stop + (not old):
            shift += len(new) - len(old)
    return line + shift


def follow_in(file: ChangedFile | None, line: int) -> int | None:
    return follow(line, hunks(file.patch or "")) if file else line
