"""What has been pushed since a comment: whether it is a change, and which commits to cite for it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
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
        return self._difference is not None

    @cached_property
    def is_a_change(self) -> bool:
        """Where nothing can compare, a moved head counts."""
        if not (difference := self._difference):
            return self.has_moved
        if difference.paths and difference.base_moved:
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
        old, current = difference.before.commits, set(self._snapshot.commits)
        replaced = () if self._is_continued else [commit for commit in old if commit not in current] or old
        new = new_commits(self._pushed, self._comparer.commits(replaced))
        if difference.base_moved:  # One that changed nothing of ours came from the base.
            new = [commit for commit in new if not difference.paths.isdisjoint(commit.paths)]
        return [commit.id for commit in new]

    def may_cite(self, commit: str) -> bool:
        return commit in self._citable

    @cached_property
    def _citable(self) -> set[str]:
        return set(self.new or ([self._head] if self.is_a_change else ()))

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
    def _pushed(self) -> list[Commit]:
        """The commits that were not there. Sets of them are integers, with one bit for each."""
        commits = self._snapshot.commits
        old = set(self._difference.before.commits if self._difference else commits[: self._position + 1])
        return self._comparer.outlines([commit for commit in commits if commit not in old])

    @cached_property
    def _position(self) -> int:
        return next((n for n, c in enumerate(self._snapshot.commits) if self._then and c.startswith(self._then)), -1)

    @cached_property
    def _is_continued(self) -> bool:
        """Whether the commits follow straight on from the old head, so that its line numbers hold for the first."""
        parents = self._pushed[0].parents if self._pushed else ()
        return self._position >= 0 and all(parent.startswith(self._then) for parent in parents[:1])

    @cached_property
    def _new_bits(self) -> int:
        new = set(self.new)
        return sum(1 << index for index, commit in enumerate(self._pushed) if commit.id in new)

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
