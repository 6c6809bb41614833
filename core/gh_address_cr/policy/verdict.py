"""What the gate is asked for, and what it answers."""

from collections import Counter
from functools import cached_property
from typing import Literal

import attrs

from gh_address_cr.model.forge import Check
from gh_address_cr.model.items import Item
from gh_address_cr.model.reasons import Move, Reason


@attrs.frozen(kw_only=True)
class Demands:
    """`checks`: "failed" judges the required ones; "required" also wants one that passed; "all" wants that of all."""

    checks: Literal["none", "failed", "required", "all"] = "failed"
    verified: bool = False  # A validation that was only reported blocks.
    allow_pending: bool = False  # Pass while the move is a machine's.
    mergeable: bool = False  # Fail while the move is a person's.


@attrs.frozen
class Blocker:
    """One thing between a pull request and its merge."""

    reasons: tuple[Reason, ...]
    message: str  # A sentence for the user.
    command: str | None = None  # None if it takes work outside this tool, which the message names.
    item: Item | None = None
    check: Check | None = None
    move: Move = Move.OURS  # Who can clear it.

    def __str__(self) -> str:
        if self.item and self.item.problem:
            return f"{self.item.alias}: {self.message}" if self.item.alias else self.message
        return f"{self.item.name} {self.message}." if self.item else self.message


@attrs.frozen(slots=False)
class GateVerdict:
    blockers: tuple[Blocker, ...]
    advisory: tuple[Item, ...]
    awaited: tuple[Blocker, ...] = ()  # Others' moves that these demands let pass. They are named all the same.
    mergeable: bool | None = None  # None if the forge does not say.
    demands: Demands = Demands()

    @property
    def passed(self) -> bool:
        return not self.blockers

    @property
    def move(self) -> Move | None:
        """Whose move it is: ours before a machine's, and that before a person's. None if nothing is in the way."""
        moves = {blocker.move for blocker in (*self.blockers, *self.awaited)}
        return next((move for move in Move if move in moves), None)

    @property
    def most_pressing(self) -> Blocker | None:
        return min(self.blockers or self.awaited, key=lambda blocker: list(Move).index(blocker.move), default=None)

    @property
    def reasons(self) -> list[Reason]:
        return [reason for reason in Reason if self._counts[reason]]

    def count(self, reason: Reason) -> int:
        return self._counts[reason]

    @cached_property
    def _counts(self) -> Counter[Reason]:
        return Counter(reason for blocker in self.blockers for reason in blocker.reasons)
