"""What stands between an open pull request and its merge, other than items: machines' moves and people's."""

from collections.abc import Iterator, Sequence

from gh_address_cr.model.forge import Check, Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.machines import BotProgress
from gh_address_cr.model.reasons import Move, Reason
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import Blocker, Demands


def judged_checks(snapshot: Snapshot, demands: Demands) -> list[Check]:
    """The checks that these demands are about. One that never reported is pending."""
    if demands.checks == "none" or snapshot.change.state != "open":
        return []
    checks = snapshot.checks
    runs = [run for run in checks.runs if run.required or demands.checks == "all"]
    return runs + [Check(name=name, state="pending", required=True) for name in checks.unreported]


def machines_moves(snapshot: Snapshot, demands: Demands) -> Iterator[Blocker]:
    """What ends by itself."""
    wait = command(snapshot.change.target, "wait")
    for check in judged_checks(snapshot, demands):
        if check.state == "pending" and not check.manual:
            progress = "has not reported" if check.name in snapshot.checks.unreported else "has not finished"
            message = f"The check {check.name} {progress}."
            yield Blocker((Reason.CHECK_NOT_GREEN,), message, wait, check=check, move=Move.MACHINE)
    for bot in snapshot.machines.working:
        yield Blocker(
            (Reason.BOT_AT_WORK,), f"The review bot {bot.name} is at work on this head.", wait, move=Move.MACHINE
        )
    for bot in snapshot.machines.expected:
        message = f"The review bot {bot.name} has not reviewed this head, and the settings wait for it."
        yield Blocker((Reason.BOT_AT_WORK,), message, wait, move=Move.MACHINE)
    if snapshot.merge and snapshot.merge.status == "unknown":
        message = "The forge has not yet worked out whether this head can merge."
        yield Blocker((Reason.MERGE_STATE_UNKNOWN,), message, wait, move=Move.MACHINE)


def peoples_moves(items: Sequence[Item], snapshot: Snapshot, demands: Demands, *, is_done: bool) -> Iterator[Blocker]:
    """What only a person can end. *is_done* says that no move is ours, so that a red status of our own is old."""
    for message in _holds(items, snapshot, demands):
        yield Blocker((Reason.NOT_MERGEABLE,), message, move=Move.PERSON)
    for own in snapshot.checks.own if is_done and demands.checks != "none" else ():
        check = own.check
        if own.is_this_run or not (check.failed or _holds_merge(check)):
            continue
        progress = "is red from an earlier run. Run it again." if check.failed else "has not reported on this head."
        message = f"Our own check {check.name} {progress} {check.url}".strip()
        yield Blocker((Reason.NOT_MERGEABLE,), message, own.rerun_command, move=Move.PERSON)


def mergeable(items: Sequence[Item], snapshot: Snapshot) -> bool | None:
    """The forge's word, whatever is demanded. It can be kinder to an admin or to a stack's layer than its rules are."""
    change, merge = snapshot.change, snapshot.merge
    if change.state == "closed":
        return False
    if change.state == "merged" or not merge or merge.status == "unknown":
        return None
    if merge.status == "blocked":
        only_this_run = any(own.is_this_run and _holds_merge(own.check) for own in snapshot.checks.own)
        return only_this_run and not _has_known_cause(items, snapshot)
    return merge.status == "clean" and not (change.is_draft or merge.needs_approval or _checks_hold_merge(snapshot))


def how_to_ask(bot: BotProgress) -> str:
    return f"To ask it, comment `{bot.ask_again}`." if bot.ask_again else "Somebody can ask it for a review."


def _holds(items: Sequence[Item], snapshot: Snapshot, demands: Demands) -> Iterator[str]:
    merge = snapshot.merge
    if snapshot.change.is_draft:
        yield "It is a draft, and somebody must mark it ready for review."
    if merge and merge.needs_approval:
        yield "It needs a reviewer's approval."
    unanswered = {item.author for item in items if item.blocks}
    if answered := [author or "ghost" for author in requesting_changes(snapshot) if author not in unanswered]:
        yield f"The request for changes by {', '.join(answered)} stands until they approve, or it is dismissed."
    if left := [item.name for item in items if item.standing is Standing.SETTLED and item.is_unresolved(snapshot)]:
        yield f"These are answered, and left for their reviewers to resolve: {', '.join(left)}."
    for check in judged_checks(snapshot, demands):
        if check.state == "pending" and check.manual:
            yield f"The check {check.name} waits for somebody to start or approve it. {check.url}".strip()
    for bot in snapshot.machines.overdue:
        progress = "finished" if bot.state == "working" else "begun"
        yield f"The review bot {bot.name} has not {progress} in time, and is no longer awaited. {how_to_ask(bot)}"
    by_our_check = any(_holds_merge(own.check) for own in snapshot.checks.own)
    if merge and merge.status == "blocked" and not by_our_check and not _has_known_cause(items, snapshot):
        yield f"Another rule of the forge blocks the merge. See {snapshot.change.target.url}"


def _has_known_cause(items: Sequence[Item], snapshot: Snapshot) -> bool:
    """Whether something other than our own check would explain why the forge blocks the merge."""
    return bool(
        snapshot.change.is_draft
        or (snapshot.merge and snapshot.merge.needs_approval)
        or requesting_changes(snapshot)
        or _checks_hold_merge(snapshot)
        or any(item.is_unresolved(snapshot) for item in items)
    )


def _checks_hold_merge(snapshot: Snapshot) -> bool:
    return any(map(_holds_merge, judged_checks(snapshot, Demands())))


def _holds_merge(check: Check) -> bool:
    return check.required and (check.failed or check.state == "pending")


def requesting_changes(snapshot: Snapshot) -> list[str | None]:
    votes = {review.comment.author: review.state for review in snapshot.reviews if review.state != "commented"}
    return [author for author, vote in votes.items() if vote == "changes_requested"]
