"""The issue that `track` files for an item."""

from gh_address_cr.model.decisions import NewIssue
from gh_address_cr.model.forge import Change
from gh_address_cr.model.items import Item
from gh_address_cr.model.markers import Marker, defuse
from gh_address_cr.support.text import code_span, digest, excerpt, fenced, redact, visible, without_mentions

_TITLE_LENGTH = 80
_PART_LENGTH = 15_000  # Of the reason, and of the quote.


def issue_for(item: Item, reason: str, change: Change) -> NewIssue:
    """Its key does not follow the *reason*, so an item has one issue in whatever words it is tracked."""
    link = (item.comments[0].url if item.comments else "") or change.target.url
    place = f" on {code_span(_inert(item.place))}" if item.place else ""
    origin = f"Raised by {code_span(_inert(item.author or 'ghost'))}{place} in {link}"
    quoted = "" if item.is_private else item.text
    return NewIssue(
        title=_inert(excerpt(redact(quoted).strip().partition("\n")[0] or reason, _TITLE_LENGTH)),
        text="\n\n".join(filter(None, (origin, quoted and fenced(_inert(quoted), "text"), _inert(reason)))),
        marker=Marker("issue", digest(change.id, item.id, item.token, length=12)),
    )


def _inert(text: str) -> str:
    text = without_mentions(defuse(visible(redact(text))))
    return text if len(text) <= _PART_LENGTH else f"{text[:_PART_LENGTH]}…"
