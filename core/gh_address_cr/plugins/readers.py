"""Asks the readers of bots about a comment, once."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

lazy from gh_address_cr.model.findings import Place, Posting, Reading
lazy from gh_address_cr.model.forge import Comment, Snapshot
lazy from gh_address_cr.model.machines import BotProgress
lazy from gh_address_cr.plugins.awaiting import TracksBot
lazy from gh_address_cr.plugins.producers import Reader

_MOST_REMEMBERED = 4096


class Readers:
    def __init__(self, readers: Iterable[Reader]) -> None:
        self._readers = sorted(readers, key=lambda reader: bool(getattr(reader, "is_fallback", False)))
        self._remembered = lru_cache(_MOST_REMEMBERED)(self._first_reading)

    def read(self, comment: Comment, place: Place) -> Reading | None:
        """None if no reader takes it, as for a person's comment."""
        if not comment.author or not comment.body:
            return None
        author = comment.author.removesuffix("[bot]")
        return self._remembered(Posting(author=author, body=comment.body, place=place, by_bot=comment.by_bot))

    def progress(self, snapshot: Snapshot) -> list[BotProgress]:
        """How far each bot is with the head. The first reader that speaks for a bot wins."""
        bots: dict[str, BotProgress] = {}
        for reader in self._readers:
            with suppress(Exception):  # Its bot is then unknown, and what it has posted is still listed.
                if isinstance(reader, TracksBot) and (bot := reader.progress(snapshot)):
                    bots.setdefault(bot.name, bot)
        return list(bots.values())

    def _first_reading(self, posting: Posting) -> Reading | None:
        for reader in self._readers:
            try:
                if reading := reader.read(posting):
                    return reading
            except Exception:  # A reader that trips over a new layout must not hide the posting.
                continue
        return None
