"""Which of a run of commits changed which lines of one file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple
lazy from difflib import SequenceMatcher

from gh_address_cr.model.diff import edits


class _Line(NamedTuple):
    origin: range  # The places that it came from. Line n is place 2n, and odd places lie between lines.
    commits: int  # Those that wrote it.


class Blame:
    """A set of commits is an integer with one bit for each, so that hundreds of commits stay cheap."""

    def __init__(self) -> None:
        self._lines: list[_Line] = []
        self._reached = 0  # How many of the first version's lines are known to exist.
        self._changed: dict[int, int] = defaultdict(int)  # By place.

    def apply(self, patch: str, commit: int) -> None:
        places: set[range] = set()
        for start, removed, added in edits(patch):
            self._reach(start + removed + 1)
            old = self._lines[start : start + removed]
            places.update(line.origin for line in old)
            if removed != added:
                old = [_joined(old) if old else self._gap_before(start)] * max(added, 1)
                places.add(old[0].origin)
            self._lines[start : start + removed] = [_Line(o.origin, o.commits | commit) for o in old[:added]]
        for place in set().union(*places):
            self._changed[place] |= commit

    def of_first_version(self, lines: range) -> int:
        """The commits that changed *lines* as they were numbered before them all, or put others between them."""
        places = range(2 * lines.start, 2 * min(lines.stop, self._reached + 1) - 1)
        return reduce(or_, (self._changed.get(place, 0) for place in places), 0)

    def of_last_version(self, lines: range) -> int:
        return reduce(or_, (line.commits for line in self._lines[lines.start - 1 : lines.stop - 1]), 0)

    def _reach(self, length: int) -> None:
        while len(self._lines) < length:
            self._reached += 1
            self._lines.append(_Line(range(2 * self._reached, 2 * self._reached + 1), 0))

    def _gap_before(self, index: int) -> _Line:
        place = (self._lines[index].origin.start - 1) | 1
        return _Line(range(place, place + 1), 0)


def _joined(lines: Sequence[_Line]) -> _Line:
    origin = range(min(line.origin.start for line in lines), max(line.origin.stop for line in lines))
    return _Line(origin, reduce(or_, (line.commits for line in lines)))


def replacements(old: bytes, new: bytes) -> dict[int, range]:
    """For each line of *old* that was rewritten, the lines of *new* that stand in its place."""
    found = {}
    for tag, start, stop, new_start, new_stop in compared(old, new):
        for offset in range(stop - start) if tag == "replace" else ():
            one_for_one = stop - start == new_stop - new_start
            first, last = (new_start + offset, new_start + offset + 1) if one_for_one else (new_start, new_stop)
            found[start + offset + 1] = range(first + 1, last + 1)
    return found


def compared(old: bytes, new: bytes) -> Iterable[tuple[str, int, int, int, int]]:
    """difflib's opcodes for two versions of a file, whatever their line endings."""
    one, other = (text.replace(b"\r\n", b"\n").split(b"\n") for text in (old, new))
    return SequenceMatcher(None, one, other).get_opcodes()
