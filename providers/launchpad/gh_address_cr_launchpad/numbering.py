"""Maps between a preview diff's numbered lines and the lines of files.

An inline comment's key is a line number in the whole diff, headers included. The web page counts with
`str.splitlines`, so one of git's lines that holds a form feed or a lone CR takes several numbers.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from gh_address_cr.api import Finding, Row, changed_file, rows, sections

SHOWN_LINES = 5000
SHOWN_BYTES = 512 * 1024


class Place(NamedTuple):
    """What one numbered line shows."""

    key: int
    path: str
    row: Row
    shown: bool  # The web page cuts a long diff short.


def places(diff: str) -> Iterator[Place]:
    """One place for each numbered line, in order."""
    key = size = 0
    for path, row, line in _git_lines(diff):
        for piece in f"{line}\n".splitlines(keepends=True):
            key, size = key + 1, size + len(piece.encode())
            yield Place(key, path, row, key <= SHOWN_LINES and size <= SHOWN_BYTES)


def locate(diff: str, keys: Iterable[str]) -> dict[str, Place]:
    """The places of those *keys* that have one. Launchpad stores any key, even a word."""
    wanted, found = set(keys), {}
    for place in places(diff):
        if str(place.key) in wanted:
            found[str(place.key)] = place
        if len(found) == len(wanted):
            break
    return found


class Anchors:
    """The lines of new code that the web page shows, and so can carry a comment."""

    def __init__(self, diff: str) -> None:
        self._files: dict[str, list[Place]] = {}
        for place in places(diff):
            if not place.shown:
                break
            if place.row.new is not None:
                self._files.setdefault(place.path, []).append(place)

    def of(self, finding: Finding) -> Place | None:
        return self.find(finding.path, finding.line, finding.end_line or finding.line) if finding.line else None

    def find(self, path: str, first: int, last: int) -> Place | None:
        """The one line that stands for a range: the first that the change added, else the first that is shown."""
        shown = self._files.get(path, [])
        inside = shown[bisect_left(shown, first, key=_new_line) : bisect_right(shown, last, key=_new_line)]
        return min(inside, key=lambda place: place.row.kind != "added", default=None)


def _new_line(place: Place) -> int:
    return place.row.new or 0


def thread_id(diff_id: int, key: str) -> str:
    return f"{diff_id}-{quote(key, safe='')}"


def split_thread_id(thread: str) -> tuple[int, str]:
    diff_id, _, key = thread.partition("-")
    return int(diff_id), unquote(key)


def _git_lines(diff: str) -> Iterator[tuple[str, Row, str]]:
    parts = sections(diff)
    yield from _headers("", diff[: len(diff) - sum(map(len, parts))])
    for section in parts:
        path = changed_file(section).path
        header, found, rest = section.partition("\n@@ ")
        yield from _headers(path, header)
        if found:
            patch = f"@@ {rest}"
            yield from ((path, row, line) for row, line in zip(rows(patch), _lines(patch), strict=True))


def _headers(path: str, text: str) -> Iterator[tuple[str, Row, str]]:
    return ((path, Row("header", None, None, line), line) for line in _lines(text))


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
