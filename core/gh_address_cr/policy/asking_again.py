"""Who is asked for another review: each person whose request for changes is wholly answered."""

from collections.abc import Collection, Iterator, Sequence

from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item
from gh_address_cr.policy.readiness import requesting_changes


def to_ask_again(items: Sequence[Item], snapshot: Snapshot, just_answered: Collection[str]) -> Iterator[str]:
    """*just_answered* are ids of items that this very publish settles, whatever *items* says of them."""
    change = snapshot.change
    if not snapshot.settings.rerequest or change.state != "open":
        return
    for login in requesting_changes(snapshot):
        if not login or login.endswith("[bot]") or login in (snapshot.viewer, change.author):
            continue
        theirs = [item for item in items if any(comment.author == login for comment in item.comments)]
        earlier = [item for item in theirs if item.id not in just_answered]
        if any(item.blocks for item in earlier):
            continue
        if len(earlier) < len(theirs) or _has_unreviewed_reply(login, earlier, snapshot):
            yield login


def _has_unreviewed_reply(login: str, items: Sequence[Item], snapshot: Snapshot) -> bool:
    """A review ends a request, so with no ledger only the times show that one was made and met."""
    reviews = (review.comment for review in snapshot.reviews if review.comment.author == login)
    last_look = max(review.created_at for review in reviews)
    return any(item.reply and item.reply.created_at >= last_look for item in items)
