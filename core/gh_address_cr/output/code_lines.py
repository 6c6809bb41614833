"""The numbered lines of code that items are about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial

from gh_address_cr.model.forge import Change
from gh_address_cr.model.items import Item
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure

_CONTEXT_LINES = 2
_MOST_CODE_LINES = 12
_MOST_CODE_WIDTH = 200


def code_lines(session: Session, view: View, items: Sequence[Item]) -> dict[str, list[str]]:
    """Each item's are read once, though a listing first measures and then prints them."""
    known = _known(session, view.snapshot.change.head)
    if missing := [item for item in items if item.id not in known]:
        known |= {item.id: [] for item in missing} | _read(session, view, missing)
    return known


@lru_cache(maxsize=4)
def _known(session: Session, head: str) -> dict[str, list[str]]:
    return {}


def _read(session: Session, view: View, items: Sequence[Item]) -> dict[str, list[str]]:
    """Each item's lines come from the commit whose lines it numbers."""
    change, source = view.snapshot.change, session.source(view.snapshot)
    fork_point = cache(partial(_fork_point, session, change))
    shown: dict[str, list[str]] = {}
    by_commit: dict[str | None, list[Item]] = defaultdict(list)
    for item in filter(lambda item: item.line, items):
        thread = item.thread
        if thread and thread.code is not None:
            lines = thread.code.split("\n")
            shown[item.id] = list(_numbered(lines, (item.line or 0) - len(lines) + 1))
        elif thread and not thread.outdated:
            by_commit[fork_point() if thread.on_old_side else change.head].append(item)
        elif not (thread and thread.on_old_side):
            by_commit[item.numbered_at or change.head].append(item)
    for commit, group in by_commit.items():
        with suppress(Failure):  # The conversation is still worth showing.
            files = source.read(commit, sorted({item.path for item in group})) if commit else {}
            split = {path: data.decode(errors="replace").split("\n") for path, data in files.items()}
            shown |= {item.id: _around(item, split[item.path]) for item in group if item.path in split}
    return shown


def _fork_point(session: Session, change: Change) -> str:
    """The old side of a diff is where the branch left its base, which may have moved on."""
    checkout = session.app.context.checkout
    return (checkout and checkout.query("merge-base", "--end-of-options", change.base, change.head)) or change.base


def _around(item: Item, lines: Sequence[str]) -> list[str]:
    last = (None if item.thread else item.finding and item.finding.end_line) or item.line or 1
    first = (item.thread.start_line if item.thread else item.line) or last
    first = max(1, min(first, last - _CONTEXT_LINES))
    return list(_numbered(lines[first - 1 : last], first))


def _numbered(lines: Sequence[str], first: int) -> Iterator[str]:
    for number, line in enumerate(lines[:_MOST_CODE_LINES], first):
        yield f"  {number:>4}  {line[:_MOST_CODE_WIDTH]}".rstrip()
    if len(lines) > _MOST_CODE_LINES:
        yield "        …"
