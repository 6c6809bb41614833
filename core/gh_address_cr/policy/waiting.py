"""When `wait` ends, and what it still awaits."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto

import attrs

from gh_address_cr.ledger.state import State
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.reasons import Move, Reason
from gh_address_cr.policy.gate import as_demanded, evaluate
from gh_address_cr.policy.readiness import how_to_ask, machines_moves
from gh_address_cr.policy.selection import is_new
from gh_address_cr.policy.unread import mark_read
from gh_address_cr.policy.verdict import Blocker, Demands, GateVerdict

TIMEOUT_SECONDS = 540  # Agents' hosts end a command after ten minutes.
_FIRST_PAUSE, _LONGEST_PAUSE, _GROWTH = 2, 30, 1.5


class Ending(Enum):
    """Why a wait returned."""

    OURS = auto()  # There is something for us to do.
    CLEAR = auto()  # Nothing that was waited for is left.
    MERGED = auto()
    TIMED_OUT = auto()  # Something is still awaited.


@attrs.frozen(kw_only=True)
class WaitRequest:
    """The options of `wait`."""

    for_people: bool = False  # Also wait for approvals and replies.
    ignore_checks: bool = False
    timeout: float = TIMEOUT_SECONDS  # In seconds.

    @property
    def demands(self) -> Demands:
        return Demands(checks="none" if self.ignore_checks else "failed")


@attrs.frozen
class Outlook:
    ending: Ending | None  # None while the wait goes on.
    awaited: tuple[Blocker, ...] = ()


def pauses() -> Iterator[float]:
    """The seconds between polls."""
    seconds: float = _FIRST_PAUSE
    while True:
        yield seconds
        seconds = min(seconds * _GROWTH, _LONGEST_PAUSE)


def outlook(
    items: Sequence[Item], snapshot: Snapshot, state: State, request: WaitRequest, at_first: Collection[str]
) -> Outlook:
    """*at_first* holds the ids of the items that were there when the wait began."""
    if snapshot.change.state == "merged":
        return Outlook(Ending.MERGED)
    verdict, new = evaluate(items, snapshot, state, request.demands), news(items, state, request)
    ours = [blocker for blocker in verdict.blockers if blocker.move is Move.OURS]
    awaited = tuple(_machines(snapshot, request)) if snapshot.change.state == "open" else ()
    # A failed check ends one wait. The next sits out the other checks before it says so again.
    is_urgent = any(not (blocker.item and blocker.item.check) for blocker in ours)
    if is_urgent or any(item.check or item.unaccounted for item in new) or (ours and not awaited):
        return Outlook(Ending.OURS, awaited)
    awaited += tuple(_people(verdict, snapshot)) if request.for_people else ()
    if not awaited:
        return Outlook(Ending.CLEAR)
    # Before any listing nothing counts as unread, but words that come while we wait are news all the same.
    has_spoken = any(mark_read(item, snapshot, state).newly_read for item in new if item.id not in at_first)
    return Outlook(Ending.OURS if has_spoken else None, awaited)


def news(items: Sequence[Item], state: State, request: WaitRequest) -> list[Item]:
    """The unsettled items that no listing has shown as they now are."""
    unsettled = (item for item in as_demanded(items, request.demands) if item.standing is not Standing.SETTLED)
    return [item for item in unsettled if is_new(item, state)]


def remarks(snapshot: Snapshot, request: WaitRequest) -> Iterator[str]:
    """What was not waited for, and why."""
    for bot in snapshot.machines.skipped:
        yield f"The review bot {bot.name} skipped this head. {how_to_ask(bot)}"
    if request.for_people and not snapshot.merge and snapshot.change.state == "open":
        if snapshot.change.target.repository.host:
            yield "This forge does not say whether it can merge, so an approving vote stands for that."
        else:
            yield "Nobody approves a local branch, so only replies to our questions are waited for."


def _machines(snapshot: Snapshot, request: WaitRequest) -> Iterator[Blocker]:
    machines = snapshot.machines
    for blocker in machines_moves(snapshot, Demands(checks="none" if request.ignore_checks else "all")):
        if not blocker.check or blocker.check.required or blocker.check.name not in machines.bots_checks:
            yield blocker
    for name in machines.may_start:
        yield Blocker((Reason.BOT_AT_WORK,), f"The review bot {name} may yet start on this head.", move=Move.MACHINE)
    silent = [name for name in machines.checks_may_start if name not in snapshot.checks.unreported]
    if silent and not request.ignore_checks:
        message = f"These checks ran on the earlier head, and may yet start: {', '.join(silent)}."
        yield Blocker((Reason.CHECKS_MISSING,), message, move=Move.MACHINE)


def _people(verdict: GateVerdict, snapshot: Snapshot) -> Iterator[Blocker]:
    """Our questions are awaited whatever the forge says. So is all else, until it says that it can merge."""
    yield from (blocker for blocker in verdict.blockers if blocker.move is Move.PERSON)
    if verdict.mergeable:
        return
    yield from (holds := [blocker for blocker in verdict.awaited if blocker.move is Move.PERSON])
    if snapshot.merge:
        if not (holds or verdict.blockers or verdict.demands.checks == "none"):
            yield Blocker((Reason.NOT_MERGEABLE,), "The forge does not yet say that it can merge.", move=Move.PERSON)
    elif snapshot.change.target.repository.host and not _is_approved(snapshot):
        yield Blocker((Reason.NOT_MERGEABLE,), "Nobody has voted to approve it.", move=Move.PERSON)


def _is_approved(snapshot: Snapshot) -> bool:
    others = (review for review in snapshot.reviews if review.comment.author != snapshot.change.author)
    votes = {review.comment.author: review.state for review in others if review.state != "commented"}
    return "approved" in votes.values()
