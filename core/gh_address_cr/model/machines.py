"""How far the review bots are with one head, and what has yet to start on it."""

from typing import Literal

import attrs

BotState = Literal["working", "done", "skipped", "unknown"]  # How far a review bot is with the head.


@attrs.frozen(kw_only=True)
class BotProgress:
    """What a reader makes of its bot's signs on one head."""

    name: str  # As `wait_for` names it.
    logins: tuple[str, ...] = ()  # In lower case. `wait_for` may give one of these in place of the name.
    state: BotState = "unknown"
    check: str = ""  # The name of the check that says so, if one does.
    loose_sign: str = ""  # Identifies the sign if it names no commit, so that an earlier head's is not believed.
    is_only_asked: bool = False  # It counts as working because it is a requested reviewer.
    follows_pushes: bool = True  # It may review a new head unasked.
    ask_again: str = ""  # The comment that asks it for a review.

    def is_called(self, name: str) -> bool:
        """Whether *name* is this bot's name or one of its logins."""
        return name.removesuffix("[bot]") in (each.removesuffix("[bot]") for each in (self.name, *self.logins))


@attrs.frozen(kw_only=True)
class Machines:
    """The core's judgement, at the time of a read."""

    working: tuple[BotProgress, ...] = ()
    expected: tuple[BotProgress, ...] = ()  # The settings wait for them, and they have not begun.
    overdue: tuple[BotProgress, ...] = ()  # Either of those, for too long.
    skipped: tuple[BotProgress, ...] = ()
    may_start: tuple[str, ...] = ()  # Bots that are silent, but not yet for long enough to mean anything.
    checks_may_start: tuple[str, ...] = ()  # Likewise, checks of the earlier head.
    is_new_head: bool = False  # We first saw this head a moment ago.
    saw_push: bool = False  # We knew another head before it.

    @property
    def bots_checks(self) -> set[str]:
        """Checks that stand for a bot, and are awaited only as long as it is."""
        return {bot.check for bot in (*self.working, *self.overdue, *self.skipped)}
