"""Measures items as each form of output prints them."""

from collections.abc import Callable, Sequence

from gh_address_cr.model.items import Item
from gh_address_cr.output import wire
from gh_address_cr.output.item_rows import item_row
from gh_address_cr.output.shown import Shown
from gh_address_cr.session.listing import Listing, Ruler
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.text import json_text, visible
lazy from gh_address_cr.output.code_lines import code_lines
lazy from gh_address_cr.output.screen import card

type Renderer = Callable[[Listing], Shown]

_ALIAS_BYTES = 5
_PLAIN_FRAME_BYTES = 4000


def ruler_for(session: Session, render: Renderer | None = None, *, text: bool = False) -> Ruler:
    """*render* makes the whole output. Without it, a few lines are allowed for around the items."""
    return _TextRuler(session, render) if text else _JsonRuler(render)


class _JsonRuler(Ruler):
    def __init__(self, render: Renderer | None) -> None:
        self._render = render

    def frame(self, listing: Listing) -> int:
        if not self._render:
            return _PLAIN_FRAME_BYTES
        return _bytes(json_text(self._render(listing).document)) + wire.EXCERPT_BYTES

    def sizes(self, view: View, items: Sequence[Item]) -> list[int]:
        rows = (item_row(item, view.target, view.state, lean=False) for item in items)
        return [_bytes(json_text(row)) + _ALIAS_BYTES for row in rows]


class _TextRuler(Ruler):
    def __init__(self, session: Session, render: Renderer | None) -> None:
        self._session = session
        self._render = render

    def frame(self, listing: Listing) -> int:
        return _bytes(visible(self._render(listing).as_text())) if self._render else _PLAIN_FRAME_BYTES

    def sizes(self, view: View, items: Sequence[Item]) -> list[int]:
        code = code_lines(self._session, view, items)
        return [_bytes(visible("\n".join(("", *card(item, code.get(item.id, ())), "")))) for item in items]


def _bytes(text: str) -> int:
    return len(text.encode())
