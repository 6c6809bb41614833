"""Which review bots and checks are worth waiting for. Every wait has an end, counted from when we saw it begin."""

from collections.abc import Collection, Sequence

import attrs

from gh_address_cr.model.forge import Checks, Snapshot
from gh_address_cr.model.machines import BotProgress, Machines
from gh_address_cr.plugins.readers import Readers

GRACE_SECONDS = 120  # Silence just after a push means nothing.
SILENCE_SECONDS = 15 * 60  # For a bot that the settings wait for to begin.
WORK_SECONDS = 60 * 60  # For one that has begun to end.


@attrs.frozen(kw_only=True)
class Presence:
    """Who had shown up on a head."""

    checks: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()
    loose_signs: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class Sighting:
    """What we remember of a head. Times are seconds since the epoch, and dictionaries are keyed by bot."""

    head: str
    first_seen: float
    saw_push: bool = False
    present: Presence = attrs.Factory(Presence)
    earlier: Presence = attrs.Factory(Presence)  # On the head before it.
    working_since: dict[str, float] = attrs.Factory(dict)
    last_asked: dict[str, float] = attrs.Factory(dict)  # When it was last seen as a requested reviewer.


def watch(snapshot: Snapshot, readers: Readers, last: Sighting | None, now: float) -> tuple[Machines, Sighting]:
    """What is awaited *now*, and the sighting to pass as *last* next time."""
    sighting = last if last and last.head == snapshot.change.head else _new_head(snapshot, readers, last, now)
    is_new = _is_within(GRACE_SECONDS, sighting.first_seen, now)
    signalled = _bots(snapshot, readers)
    bots = [_believed(bot, sighting.earlier, is_new=is_new) for bot in signalled]
    present = Presence(
        checks=tuple(sorted({run.name for run in snapshot.checks.runs})),
        bots=tuple(bot.name for bot in bots if bot.state in ("working", "done")),
        loose_signs=tuple(bot.loose_sign for bot in signalled if bot.loose_sign),
    )
    sighting = attrs.evolve(
        sighting,
        present=present,
        working_since={b.name: sighting.working_since.get(b.name, now) for b in bots if b.state == "working"},
        last_asked={**sighting.last_asked, **{bot.name: now for bot in bots if bot.is_only_asked}},
    )
    return _judged(bots, snapshot.settings.wait_for, sighting, now), sighting


def _judged(bots: Sequence[BotProgress], wait_for: Collection[str], sighting: Sighting, now: float) -> Machines:
    is_new = _is_within(GRACE_SECONDS, sighting.first_seen, now)
    working: list[BotProgress] = []
    expected: list[BotProgress] = []
    overdue: list[BotProgress] = []
    may_start = []
    for bot in bots:
        if bot.state == "working":
            (working if _is_within(WORK_SECONDS, sighting.working_since[bot.name], now) else overdue).append(bot)
        elif bot.state == "unknown" and any(map(bot.is_called, wait_for)):
            (expected if _is_within(SILENCE_SECONDS, sighting.first_seen, now) else overdue).append(bot)
        elif bot.state == "unknown":
            # A bot can leave the requested reviewers before it submits.
            was_just_asked = _is_within(GRACE_SECONDS, sighting.last_asked.get(bot.name), now)
            if was_just_asked or (is_new and bot.follows_pushes and bot.name in sighting.earlier.bots):
                may_start.append(bot.name)
    return Machines(
        working=tuple(working),
        expected=tuple(expected),
        overdue=tuple(overdue),
        skipped=tuple(bot for bot in bots if bot.state == "skipped"),
        may_start=tuple(may_start),
        checks_may_start=tuple(c for c in sighting.earlier.checks if is_new and c not in sighting.present.checks),
        is_new_head=is_new,
        saw_push=sighting.saw_push,
    )


def _new_head(snapshot: Snapshot, readers: Readers, last: Sighting | None, now: float) -> Sighting:
    """A commit's date does not say when it was pushed, so the time counts from now."""
    head, earlier = snapshot.change.head, last.present if last else Presence()
    reviewed = (review.commit for review in reversed(snapshot.reviews) if review.commit not in (None, head))
    earlier_head = last.head if last else next(reviewed, None) or next(iter(snapshot.commits[-2:-1]), None)
    if earlier_head:  # A review of it may have come since we last looked.
        change = attrs.evolve(snapshot.change, head=earlier_head)
        then = attrs.evolve(snapshot, change=change, checks=Checks(), requested_reviewers=(), reactions=())
        done = (bot.name for bot in readers.progress(then) if bot.state == "done")
        earlier = attrs.evolve(earlier, bots=tuple(sorted({*earlier.bots, *done})))
    return Sighting(head=head, first_seen=now, saw_push=last is not None, earlier=earlier)


def _bots(snapshot: Snapshot, readers: Readers) -> list[BotProgress]:
    """A name that no reader knows is taken for a login, whose review of the head is its only sign."""
    bots = readers.progress(snapshot)
    on_head = (review.comment.author or "" for review in snapshot.reviews if review.commit == snapshot.change.head)
    reviewers = {login.lower() for login in on_head}
    for name in snapshot.settings.wait_for:
        if not any(bot.is_called(name) for bot in bots):
            has_reviewed = name in reviewers or f"{name}[bot]" in reviewers
            bots.append(BotProgress(name=name, state="done" if has_reviewed else "unknown"))
    return bots


def _believed(bot: BotProgress, earlier: Presence, *, is_new: bool) -> BotProgress:
    """An earlier head's "done" says nothing of this one. Its "skipped" stands once the bot has had its chance."""
    is_old = bot.loose_sign in earlier.loose_signs and (bot.state == "done" or (bot.state == "skipped" and is_new))
    return attrs.evolve(bot, state="unknown") if is_old else bot


def _is_within(seconds: float, since: float | None, now: float) -> bool:
    """A clock that was set back must not prolong a wait without end."""
    return since is not None and abs(now - since) < seconds
