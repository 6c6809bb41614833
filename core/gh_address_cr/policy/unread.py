"""A person's words are advisory only once a listing has printed them, and a bot's only until there is a listing."""

from collections.abc import Sequence

import attrs

from gh_address_cr.ledger.state import State
from gh_address_cr.model.forge import Comment, Snapshot
from gh_address_cr.model.items import Item, Standing, wording


def mark_unread(item: Item, snapshot: Snapshot, state: State) -> Item:
    """Before any listing, as in CI, nobody could have been shown anything."""
    if _has_unprinted_words(item, snapshot, state):
        standing = Standing.UNREAD if state.listed else Standing.OPEN
        return attrs.evolve(item, standing=standing, advisory=not state.listed)
    return mark_unacked(item, state)


def mark_unacked(item: Item, state: State) -> Item:
    return attrs.evolve(item, advisory=not state.listed) if item.unaccounted else item


def mark_read(item: Item, snapshot: Snapshot, state: State) -> Item:
    """*item* as a listing leaves it. *state* is from before that listing."""
    if item.standing is Standing.UNREAD or _has_unprinted_words(item, snapshot, state):
        return attrs.evolve(item, standing=Standing.OPEN, advisory=True, newly_read=True)
    return item


def _has_unprinted_words(item: Item, snapshot: Snapshot, state: State) -> bool:
    author, shown = snapshot.change.author, state.shown.get(item.id, ())
    peoples = (
        c for c in _must_be_read(item) if not (c.by_bot or c.markers or c.minimized or (author and c.author == author))
    )
    return any(wording(comment) not in shown for comment in peoples)


def _must_be_read(item: Item) -> Sequence[Comment]:
    if item.advisory and item.standing is Standing.OPEN:
        return item.comments
    if item.thread and item.standing is Standing.SETTLED and not (item.reply or item.answer):
        # Its reviewer has withdrawn it, but cannot withdraw what others say in it.
        return [comment for comment in item.comments if comment.author != item.author]
    return ()
