"""Follows `git branch -m`, so that a branch keeps its threads and its ledger."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

from gh_address_cr.api import Checkout, SqliteStore, Store, Target, hand_ledger_over, write_file
from gh_address_cr_local.branch import git_dir
from gh_address_cr_local.notes import NotesFile, notes_folder

_FOLLOWED = "renames.v1.jsonl"  # No branch's threads have this ending.
_ENTRY = re.compile(r"^(\S+)@\{(\d+)\} Branch: renamed refs/heads/(\S+) to refs/heads/(\S+)$", re.M)


class Rename(NamedTuple):
    seconds: int
    old: str
    new: str


def follow_renames(checkout: Checkout, store: Store, target_of: Callable[[str], Target]) -> None:
    """Each rename is followed once, so that a later branch with the old name starts afresh."""
    if not (renames := _in_reflogs(checkout)):
        return
    shared = git_dir(checkout)
    file = notes_folder(shared) / _FOLLOWED
    with SqliteStore(file.parent).lock(_FOLLOWED):
        followed = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
        earlier = Counter(followed)
        for rename in renames:
            earlier[line := json.dumps(rename)] -= 1
            if earlier[line] < 0:
                when = datetime.fromtimestamp(rename.seconds, UTC).isoformat()
                _move_threads(NotesFile(shared, rename.old), NotesFile(shared, rename.new), when)
                hand_ledger_over(store, target_of(rename.old), target_of(rename.new), when)
                followed.append(line)
                write_file(file, "\n".join(followed))


def _in_reflogs(checkout: Checkout) -> list[Rename]:
    """Oldest first."""
    flags = ("--walk-reflogs", "--branches", "--grep-reflog=^Branch: renamed", "--date=unix", "--format=%gD %gs")
    by_branch: dict[str, list[Rename]] = defaultdict(list)
    for branch, seconds, old, new in reversed(_ENTRY.findall(checkout.query("log", *flags) or "")):
        by_branch[branch].append(Rename(int(seconds), old, new))
    # A copy of a branch has the original's reflog, whose renames end in another name.
    own = (renames for branch, renames in by_branch.items() if branch.removeprefix("refs/heads/") == renames[-1].new)
    return sorted((rename for renames in own for rename in renames), key=lambda rename: rename.seconds)


def _move_threads(old: NotesFile, new: NotesFile, when: str) -> None:
    """Threads that were begun after the rename are those of another branch with the old name."""
    if old.path == new.path or not old.path.exists():
        return
    with old.editing() as left, new.editing() as notes:
        known = {thread.id for thread in notes.threads} | {note.id for note in notes.conversation}
        notes.threads += [each for each in left.threads if each.notes[0].at <= when and each.id not in known]
        notes.conversation += [note for note in left.conversation if note.at <= when and note.id not in known]
        left.threads = [thread for thread in left.threads if thread.notes[0].at > when]
        left.conversation = [note for note in left.conversation if note.at > when]
    if not left.threads and not left.conversation:
        old.path.unlink()
