"""A bot's small print and prompts mostly repeat its findings. What they say of any other place is shown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from gh_address_cr.model.findings import Finding, Reading
from gh_address_cr.model.forge import Thread
from gh_address_cr.support.text import code_span

type _Lines = tuple[int, int]


class Places:
    """Lines of files, any of which may be named without its folders."""

    def __init__(self, places: Iterable[tuple[str, _Lines]]) -> None:
        self._by_name: dict[str, set[tuple[str, _Lines]]] = defaultdict(set)
        for path, lines in places:
            self._by_name[path.rpartition("/")[2]].add((f"/{path}", lines))

    def has(self, aside: Finding) -> bool:
        named, (first, last) = f"/{aside.path.removeprefix('./')}", _lines(aside)
        alike = self._by_name.get(named.rpartition("/")[2], ())
        return any(
            start <= last and first <= end and (path.endswith(named) or named.endswith(path))
            for path, (start, end) in alike
        )


def places_of(threads: Iterable[Thread]) -> Iterator[tuple[str, _Lines]]:
    """Where each is now, and where it was, since a posting keeps the lines of its day."""
    for thread in threads:
        if thread.line:
            yield thread.path, (thread.start_line or thread.line, thread.line)
        if thread.commented_lines:
            yield thread.path, thread.commented_lines


def said_only_aside(reading: Reading, on_threads: Places) -> Iterator[str]:
    shown = Places((finding.path, _lines(finding)) for finding in reading.findings)
    unshown: dict[str, Finding] = {}
    for aside in reading.asides:
        if not (shown.has(aside) or on_threads.has(aside)):
            unshown.setdefault(aside.title, aside)
    return (f"{code_span(f'{aside.path}:{aside.line}')}: {words}" for words, aside in unshown.items())


def _lines(finding: Finding) -> _Lines:
    return finding.line or 0, finding.end_line or finding.line or 0
