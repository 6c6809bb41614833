"""A person's words are advisory only once a listing has printed them, and a bot's only until there is a listing."""

import attrs

from gh_address_cr.ledger.state import State
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item, Standing, wording


def mark_unread(item: Item, snapshot: Snapshot, state: State) -> Item:
    """Before any listing, as in CI, nobody could have been shown anything."""
    if state.listed and _has_unprinted_words(item, snapshot, state):
        return attrs.evolve(item, standing=Standing.UNREAD, advisory=False)
    return mark_unacked(item, state)


def mark_unacked(item: Item, state: State) -> Item:
    return attrs.evolve(item, advisory=not state.listed) if item.unaccounted else item


def mark_read(item: Item, snapshot: Snapshot, state: State) -> Item:
    """*item* as a listing leaves it. *state* is from before that listing."""
    if item.standing is Standing.UNREAD or _has_unprinted_words(item, snapshot, state):
        return attrs.evolve(item, standing=Standing.OPEN, advisory=True, newly_read=True)
    return item


def _has_unprinted_words(item: Item, snapshot: Snapshot, state: State) -> bool:
    if not item.advisory or item.standing is not Standing.OPEN:
        return False
    author, shown = snapshot.change.author, state.shown.get(item.id, ())
    peoples = (
        c for c in item.comments if not (c.by_bot or c.markers or c.minimized or (author and c.author == author))
    )
    return any(wording(comment) not in shown for comment in peoples)
