"""Whether two diffs make the same change, wherever the base has moved their lines."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from gh_address_cr.model.forge import ChangedFile
from gh_address_cr.model.history import Commit, Revision

# Git cannot merge changes to lines that touch, so a clean rebase leaves an edit's two neighbours as they were.
_EDIT_WITH_NEIGHBOURS = re.compile(r"^(?: .*\n)?(?:[-+\\].*\n)+(?=( .*)?)", re.M)
_EDITED_LINE = re.compile(r"^[-+].*", re.M)


def changed_paths(before: Revision, after: Revision) -> set[str]:
    """The files to which the pull request does something else than it did."""
    on_one_base = before.base == after.base
    old, new = (_effects(revision, exactly=on_one_base) for revision in (before, after))
    return {path for path in old.keys() | new.keys() if old.get(path) != new.get(path)}


def new_commits(commits: Iterable[Commit], earlier: Sequence[Commit]) -> list[Commit]:
    """Leaves out merges, empty commits, and one commit for each of the *earlier* patches."""
    known = Counter(map(_patch, earlier))
    new = []
    for commit in commits:
        if earlier and known[patch := _patch(commit)] > 0:
            known[patch] -= 1
        elif commit.files and not commit.is_merge:
            new.append(commit)
    return new


def _effects(revision: Revision, *, exactly: bool) -> dict[str, object]:
    return {
        file.path: (file.status, revision.stamps.get(file.path), file.patch if exactly else _edits(file))
        for file in revision.files
    }


def _edits(file: ChangedFile) -> list[tuple[str, str | None]]:
    return [(edit[0], edit[1]) for edit in _EDIT_WITH_NEIGHBOURS.finditer(f"{file.patch or ''}\n")]


def _patch(commit: Commit) -> frozenset[tuple[str, str]]:
    return frozenset((file.path, "\n".join(_EDITED_LINE.findall(file.patch or ""))) for file in commit.files)
