"""Closes a finding that its producer no longer reports."""

import hashlib
from collections.abc import Sequence

from gh_address_cr.ledger.state import State
from gh_address_cr.model.decisions import Decision
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.markers import Marker
from gh_address_cr.support.text import digest


def closing(item: Item, head: str | None) -> Decision:
    assert item.finding
    return Decision(
        item=item.id,
        word="fix",
        reply=f"Fixed: no longer reported{f' at {head[:7]}' if head else ''}.",
        marker=Marker("answer", digest(item.id, head, length=12), "fix", evidence="rerun", item=item.token),
        agent=item.finding.source,
        automatic=True,
    )


def is_untouched(item: Item, state: State) -> bool:
    """Open, undecided, and with nobody's words in its thread."""
    undecided = item.standing is not Standing.SETTLED and not state.answer(item.id)
    return undecided and all(comment.markers for comment in item.comments)


def content_digest(data: bytes | None) -> str:
    """The same for a file in the work tree and in a commit, which may end their lines differently."""
    return "" if data is None else hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def is_under(path: str, places: Sequence[str]) -> bool:
    """Whether *path* is one of these files, or in one of these folders. With none, every path is."""
    return not places or any(place in (".", path) or path.startswith(f"{place}/") for place in places)
