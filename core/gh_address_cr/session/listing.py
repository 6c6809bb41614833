"""Lists items. What a listing holds counts as shown, so later decisions cover it."""

import heapq

from gh_address_cr.model.items import Item, Standing, rank
from gh_address_cr.session.explaining import explained
from gh_address_cr.session.recording import use_case
from gh_address_cr.session.session import Session, View

_MOST_FINDINGS = 50  # `address` lists them all.


@use_case("address")
def address(session: Session, *, files: bool = False, explain: bool = True) -> View:
    """Read the forge and list every item. Later decisions cover what this returns.

    *explain* reads why each failed check failed.
    """
    view = session.show(session.read(files=files, rules=True))
    return explained(session, view) if explain else view


def list_after_review(session: Session, *, offline: bool = False) -> tuple[View, list[Item]]:
    """The most severe open findings and the forge's comments, as of the latest read."""
    view = session.view()
    local = (item for item in view.items if not item.comments and item.standing is not Standing.SETTLED)
    listed = heapq.nsmallest(_MOST_FINDINGS, local, key=lambda item: rank(item.severity, item.priority))
    # Offline, the forge's comments are old news, and printing them would let a decision cover them.
    listed += () if offline else (item for item in view.items if item.comments)
    view = session.show(view, listed)
    return view, [view.by_id[item.id] for item in listed]
