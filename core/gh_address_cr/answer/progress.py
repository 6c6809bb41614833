"""What has been pushed since a comment: whether it is a change, and which commits to cite for it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property

from gh_address_cr.model.history import Commit
from gh_address_cr.model.items import Item
from gh_address_cr.policy.blame import Blame, replacements
from gh_address_cr.policy.changes import new_commits
from gh_address_cr.policy.stacks import layers_below
from gh_address_cr.session.comparing import Comparer

MOST_CITED = 10


class Progress:
    """Shared by all the items that were raised at the head *then*, whose files are among *paths*."""

    def __init__(self, comparer: Comparer, then: str | None, paths: Collection[str] = ()) -> None:
        self._comparer = comparer
        self._snapshot = comparer.snapshot
        self._then = then or ""
        self._paths = paths
        self._head = self._snapshot.change.head
        self.has_moved = bool(self._snapshot.commits) and not (then and self._head.startswith(then))
        self._difference = comparer.between(then, self._head) if then and self.has_moved else None
        self._blame = cache(self._blame_of)
        self._replacements = cache(self._replacements_in)

    @property
    def compared(self) -> bool:
        """Once the base has moved, only the commits tell our changes from the base's."""
        return self._difference is not None and not (self._difference.base_moved and self._is_too_long)

    @cached_property
    def is_a_change(self) -> bool:
        """Where nothing can compare, a moved head counts."""
        if not (difference := self._difference):
            return self.has_moved
        if difference.paths and difference.base_moved and not self._is_too_long:
            if layers_below(self._snapshot):  # If a lower layer was rewritten, its old commits seem to have been ours.
                return not difference.paths.isdisjoint(self._touching)
            if any(commit.is_merge for commit in self._pushed):  # Settling a conflict changes the diff too.
                return bool(self.new)
        return bool(difference.paths)

    @cached_property
    def new(self) -> list[str]:
        """The commits that bring something which was not there."""
        if not (difference := self._difference):
            return [commit.id for commit in self._pushed if commit.files and not commit.is_merge]
        replaced = () if self._is_continued or not self._pushed else self._replaced
        new = new_commits(self._pushed, self._comparer.commits(replaced))
        return [commit.id for commit in new if difference.has_work_of(commit)]

    def is_new(self, commit: str) -> bool:
        if not self._is_too_long:
            return commit in self._new_ids
        if commit not in self._added:
            return False
        named = new_commits(self._comparer.outlines([commit]), ())
        return any(not self._difference or self._difference.has_work_of(each) for each in named)

    def may_cite(self, commit: str) -> bool:
        """A change that no one commit brought, such as dropping one, is cited by the head."""
        return self.is_new(commit) or (commit == self._head and not self.new and self.is_a_change)

    def paths_of(self, commits: Sequence[str]) -> list[list[str]]:
        """The files that cited *commits* stand for."""
        if self._is_too_long and self._difference and tuple(commits) == (self._head,):
            return [list(self._difference.paths)]
        return [commit.paths for commit in self._comparer.outlines(commits)]

    def cited_for(self, item: Item) -> tuple[str, ...]:
        """The newest of those that changed its lines, else its file, else anything. With none, it is the head."""
        bits = self._on_lines(item) & self._new_bits or self._touching.get(item.path) or self._new_bits
        cited: list[str] = []
        while bits and len(cited) < MOST_CITED:
            index = bits.bit_length() - 1
            cited.insert(0, self._pushed[index].id)
            bits ^= 1 << index
        return tuple(cited) or (self._head,)

    @cached_property
    def _added(self) -> list[str]:
        """The commits that were not there."""
        commits = self._snapshot.commits
        old = set(self._difference.before.commits if self._difference else commits[: self._position + 1])
        return [commit for commit in commits if commit not in old]

    @cached_property
    def _replaced(self) -> Sequence[str]:
        """The commits whose patches the added ones may repeat."""
        old, current = self._difference.before.commits if self._difference else (), set(self._snapshot.commits)
        return [commit for commit in old if commit not in current] or old

    @cached_property
    def _is_too_long(self) -> bool:
        """Then no commit is read unless it is named, and the head is cited."""
        return self._comparer.are_too_many([*self._added, *(self._replaced if self._position < 0 else ())])

    @cached_property
    def _pushed(self) -> list[Commit]:
        """Sets of them are integers, with one bit for each."""
        return [] if self._is_too_long else self._comparer.outlines(self._added)

    @cached_property
    def _position(self) -> int:
        return next((n for n, c in enumerate(self._snapshot.commits) if self._then and c.startswith(self._then)), -1)

    @cached_property
    def _is_continued(self) -> bool:
        """Whether the commits follow straight on from the old head, so that its line numbers hold for the first."""
        parents = self._pushed[0].parents if self._pushed else ()
        return self._position >= 0 and all(parent.startswith(self._then) for parent in parents[:1])

    @cached_property
    def _new_ids(self) -> set[str]:
        return set(self.new)

    @cached_property
    def _new_bits(self) -> int:
        return sum(1 << index for index, commit in enumerate(self._pushed) if commit.id in self._new_ids)

    @cached_property
    def _touching(self) -> dict[str, int]:
        """The new commits, by the files that they touched."""
        return {path: bits for path, patches in self._patches.items() if (bits := sum(patches) & self._new_bits)}

    @cached_property
    def _patches(self) -> dict[str, dict[int, str]]:
        patches: dict[str, dict[int, str]] = defaultdict(dict)
        for index, commit in enumerate(self._pushed):
            for file in commit.files:
                for path in filter(None, (file.old_path, file.path)):
                    patches[path][1 << index] = file.patch or ""
        return patches

    def _on_lines(self, item: Item) -> int:
        thread = item.thread
        if not item.line or (thread and thread.on_old_side) or self._touching.get(item.path, 0).bit_count() < 2:
            return 0
        first = (thread and thread.start_line) or item.line
        last = item.line if thread else max((item.finding and item.finding.end_line) or 0, item.line)
        lines, blame = range(first, last + 1), self._blame(item.path)
        if thread and not thread.outdated:
            return blame.of_last_version(lines)
        if self._is_continued and item.numbered_at and item.numbered_at.startswith(self._then):
            return blame.of_first_version(lines)
        rewritten = self._replacements(item.numbered_at or self._then, item.path)
        now = [found for line in lines[: max(rewritten, default=0)] if (found := rewritten.get(line))]
        return blame.of_last_version(range(now[0].start, now[-1].stop)) if now else 0

    def _blame_of(self, path: str) -> Blame:
        blame = Blame()
        for commit, patch in self._patches[path].items():
            blame.apply(patch, commit)
        return blame

    def _replacements_in(self, commit: str, path: str) -> Mapping[int, range]:
        paths = frozenset(self._touching.keys() & self._paths)
        old, new = (self._comparer.files(each, paths) or {} for each in (commit, self._head))
        return replacements(old[path], new[path]) if path in old and path in new else {}
