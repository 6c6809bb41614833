"""Reads a local branch as if it were a pull request."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
lazy from urllib.request import url2pathname

import attrs

from gh_address_cr.api import Checkout, Context, Failure, FailureKind, Repository, Target
lazy from gh_address_cr.api import (
    SETTINGS_FILE,
    Change,
    ChangedFile,
    Comment,
    Commit,
    Diff,
    GitHistory,
    MergeState,
    Revision,
    Snapshot,
    Thread,
    digest,
)
lazy from gh_address_cr_local.branch import Branch, follow_in, git_dir
lazy from gh_address_cr_local.notes import TOOL, Note, NotesFile, NoteThread
lazy from gh_address_cr_local.renames import follow_renames

_NOT_TRIED = "git could not try a merge with {}, so conflicts were not looked for. That takes git 2.39 or later."


class LocalProvider:
    """A target is `local` or `local:BASE`. Its URL, `file:///ROOT#BASE...BRANCH`, names it from anywhere."""

    name = "local"

    def __init__(self, context: Context) -> None:
        self._checkout = context.checkout
        self._env = context.env
        self._store = context.store

    def parse(self, words: Sequence[str]) -> Target | None:
        if len(words) == 1 and words[0].startswith("file://") and "..." in words[0]:
            return self._named(self._branch_at(words[0]))
        name, _, base = words[0].partition(":")
        if len(words) != 1 or name.lower() != self.name:
            return None
        if not self._checkout:
            raise _no_branch("NO_ACTIVE_PR_SCOPE", "`local` needs a git checkout.", "Run the command inside one.")
        if not (branch := self._checkout.branch()):
            raise _no_branch("DETACHED_HEAD", "No branch is checked out.", "Switch to one.")
        return self._named(Branch(self._checkout, branch, base))

    def read(self, target: Target, *, files: bool = False, rules: bool = False) -> Snapshot:
        branch, notes = self._branch_at(target.url), self.notes(target).load()
        since, conflicts = cache(branch.changes_since), _conflicts(branch)
        return Snapshot(
            change=self._change(branch),
            viewer=TOOL,
            threads=tuple(_thread(thread, since(thread.commit)) for thread in notes.threads),
            comments=tuple(map(_comment, notes.conversation)),
            commits=branch.commits(),
            files=branch.diff(branch.base, branch.head)[1] if files else None,
            merge=MergeState(status="conflict", conflicts=conflicts) if conflicts else None,
            settings_file=branch.checkout.read_file(branch.base_ref, SETTINGS_FILE) if branch.base_ref else None,
            notes=(_NOT_TRIED.format(branch.base_ref),) if conflicts is None else (),
        )

    def diff(self, snapshot: Snapshot) -> Diff:
        change = snapshot.change
        text, files = self._branch_at(change.target.url).diff(change.base, change.head)
        return Diff(id=change.head, files=files, text=text)

    def notes(self, target: Target) -> NotesFile:
        return NotesFile(git_dir(self._branch_at(target.url).checkout), target.number)

    def repository(self, name: str | Checkout) -> Repository | None:
        if not isinstance(name, Checkout):
            return None
        shared = git_dir(name)
        label = shared.parent.name if shared.name == ".git" else shared.name
        return Repository(provider=self.name, host="", name=f"{label}-{digest(shared, length=8)}")

    def open_changes(self, repository: Repository, branch: str | None = None) -> Sequence[Change]:
        """A branch counts as open once somebody has commented on it."""
        if not self._checkout or not branch:
            return []
        here = Branch(self._checkout, branch)
        return [self._change(here)] if self.notes(self._named(here)).path.exists() else []

    def read_files(self, target: Target, commit: str, paths: Sequence[str]) -> Mapping[str, bytes]:
        checkout = self._branch_at(target.url).checkout
        return checkout.read_files(commit, paths) if checkout.commit(commit) else {}

    def commit_paths(self, target: Target, commit: str) -> Sequence[str]:
        return self._branch_at(target.url).checkout.commit_paths([commit]).get(commit, [])

    def read_revision(self, snapshot: Snapshot, commit: str) -> Revision | None:
        return GitHistory(self._branch_at(snapshot.change.target.url).checkout).read_revision(snapshot, commit)

    def read_commits(self, snapshot: Snapshot, commits: Sequence[str]) -> Sequence[Commit]:
        return GitHistory(self._branch_at(snapshot.change.target.url).checkout).read_commits(snapshot, commits)

    def export(self, target: Target, commit: str, folder: Path) -> None:
        self._branch_at(target.url).checkout.export(commit, folder)

    def _branch_at(self, url: str) -> Branch:
        parts = urlsplit(url)
        base, _, name = unquote(parts.fragment).partition("...")
        root = Path(url2pathname(parts.path))
        if not (root / ".git").exists():
            raise _no_branch("NO_ACTIVE_PR_SCOPE", f"{root} is no git checkout.", "Name another target.")
        return Branch(Checkout(root, self._env), name, base)

    def _change(self, branch: Branch) -> Change:
        target = self._target(branch)
        return Change(
            target=target,
            id=target.key,
            title=branch.name,
            head=branch.head,
            head_ref=branch.name,
            base=branch.base,
            base_ref=branch.base_ref,
        )

    def _named(self, branch: Branch) -> Target:
        """The branch's target, with whatever it had under an earlier name."""
        follow_renames(branch.checkout, self._store, lambda name: self._target(Branch(branch.checkout, name)))
        return self._target(branch)

    def _target(self, branch: Branch) -> Target:
        repository = self.repository(branch.checkout)
        assert repository
        url = f"{branch.checkout.root.as_uri()}#{quote(branch.named_base)}...{quote(branch.name)}"
        here = self._checkout and self._checkout.root == branch.checkout.root and self._checkout.branch() == branch.name
        short = f"{self.name}:{branch.named_base}".removesuffix(":")
        return Target(repository=repository, number=branch.name, url=url, words=(short if here else url,))


def _conflicts(branch: Branch) -> tuple[str, ...] | None:
    tip = branch.base_ref and branch.checkout.commit(branch.base_ref)
    return branch.checkout.conflicts(branch.head, tip) if tip and tip != branch.base else ()


def _thread(stored: NoteThread, changes: Mapping[str, ChangedFile] | None) -> Thread:
    thread = Thread(
        id=stored.id,
        path=stored.path,
        line=stored.line,
        start_line=stored.start_line,
        commit=stored.commit,
        commented_lines=(stored.start_line or stored.line, stored.line) if stored.line else None,
        comments=tuple(map(_comment, stored.notes)),
        resolved=stored.resolved_by is not None,
        resolved_by=stored.resolved_by,
    )
    file = changes.get(stored.path) if changes else None
    line = stored.line and follow_in(file, stored.line)
    if changes is None or (stored.line and not line) or (file and file.status == "removed"):
        return attrs.evolve(thread, outdated=True)
    start_line = stored.start_line and follow_in(file, stored.start_line)
    return attrs.evolve(thread, path=file.path if file else stored.path, line=line, start_line=start_line)


def _comment(note: Note) -> Comment:
    return Comment(id=note.id, author=note.author, body=note.body, mine=note.author == TOOL, created_at=note.at)


def _no_branch(code: str, message: str, remedy: str) -> Failure:
    return Failure(
        code,
        message,
        remedy,
        exit_code=2,
        kind=FailureKind.NO_TARGET,
        waiting_on="pr_scope",
        status="PR_SCOPE_UNRESOLVED",
    )
