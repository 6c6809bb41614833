"""How a `wait` ended: what is new, what is still awaited, and the next step."""

from collections.abc import Iterator
from typing import Annotated, TypedDict

from gh_address_cr.model.reasons import Move
from gh_address_cr.output import wire
from gh_address_cr.output.item_rows import ItemRow, item_row
from gh_address_cr.output.shapes import Outcome, PrimaryAction, if_any
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.steps import Rest, next_action, primary_action, rest_fields, rest_lines, step_after
from gh_address_cr.output.wire import AwaitedRow
from gh_address_cr.policy.gate import evaluate
from gh_address_cr.policy.next_step import Step
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import Blocker, GateVerdict
from gh_address_cr.policy.waiting import Ending, remarks
from gh_address_cr.prove.waiting import Waited
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import BLOCKED, WAITING
lazy from gh_address_cr.output.screen import blocker_line, cards, step_lines

# Each ending's status, reason code, exit code and words.
_ENDINGS = {
    Ending.OURS: ("ACTION_REQUIRED", "WAIT_OUR_MOVE", BLOCKED, "the move is ours"),
    Ending.CLEAR: ("READY", "WAIT_OVER", 0, "nothing is left to wait for"),
    Ending.MERGED: ("MERGED", "WAIT_MERGED", 0, "it is merged"),
    Ending.TIMED_OUT: ("WAITING", "WAIT_TIMED_OUT", WAITING, "the time is up"),
}
_MOST_LINES = 20


class Lists(TypedDict, total=False):
    threads: Annotated[list[ItemRow], "Only those that are new."]
    items: Annotated[list[ItemRow], "Only those that are new."]
    awaited: Annotated[list[AwaitedRow], "What else is in the way."]
    notes: list[str]


class WaitedDocument(Outcome, Lists, Rest):
    """The output of `wait`. A list with nothing in it is left out."""

    head_sha: str
    mergeable: Annotated[bool | None, "Null if the forge does not say."]
    whose_move: Move | None
    primary_action: PrimaryAction


def render_wait(session: Session, waited: Waited) -> Shown:
    """What `wait` prints."""
    view, head = waited.view, waited.view.snapshot.change.head
    status, reason_code, exit_code, words = _ENDINGS[waited.ending]
    verdict = evaluate(view.items, view.snapshot, view.state, waited.request.demands)
    step = _step(waited, verdict)
    standing = [blocker for blocker in _standing(waited, verdict) if str(blocker) != step.why]
    notes = list(_notes(waited, len(standing) - _MOST_LINES))
    standing = standing[:_MOST_LINES]
    lists: Lists = {
        "threads": [item_row(item, view.target, view.state, lean=False) for item in waited.new if item.thread],
        "items": [item_row(item, view.target, view.state, lean=False) for item in waited.new if not item.thread],
        "awaited": [wire.awaited_row(blocker) for blocker in standing],
        "notes": notes,
    }
    document: WaitedDocument = {
        "status": status,
        "reason_code": reason_code,
        "exit_code": exit_code,
        "next_action": next_action(step),
        **wire.names(view.target),
        "head_sha": head,
        "mergeable": verdict.mergeable,
        "whose_move": _move(waited, verdict),
        "primary_action": primary_action(step),
        **if_any(lists),
        **rest_fields(waited.listing),
    }

    def text() -> str:
        merge = ", and it can merge" if verdict.mergeable and waited.ending is Ending.CLEAR else ""
        new = [*cards(session, view, waited.new), ""] if waited.new else []
        lines = (f"{view.target} at {head[:7]}: {words}{merge}.", *new, *map(blocker_line, standing), *notes)
        return "\n".join((*lines, *step_lines(step, waited.new), *rest_lines(waited.listing)))

    return Shown(document, text, exit_code)


def _move(waited: Waited, verdict: GateVerdict) -> Move | None:
    """Unlike the gate, `wait` also minds checks that are not required."""
    if waited.ending is Ending.OURS:
        return Move.OURS
    return next((blocker.move for blocker in waited.awaited), verdict.move)


def _step(waited: Waited, verdict: GateVerdict) -> Step:
    request, target = waited.request, waited.view.target
    flags = ["--ignore-checks"] if request.ignore_checks else []
    step = step_after(waited.view, verdict, {item.id for item in waited.new})
    if waited.ending is Ending.TIMED_OUT or (waited.awaited and step.kind in ("wait", "run_final_gate")):
        flags += ["--for people"] if request.for_people else []
        return Step("wait", "The rest is still awaited.", command(target, "wait", *flags))
    return step


def _standing(waited: Waited, verdict: GateVerdict) -> list[Blocker]:
    """What is in the way besides the new items. Feedback that was shown before is only counted, by the next step."""
    new = {item.id for item in waited.new}
    ours = (b for b in verdict.blockers if b.move is Move.OURS and (not b.item or b.item.problem))
    known = (blocker for blocker in ours if not blocker.item or (blocker.item.alias and blocker.item.id not in new))
    people = (blocker for blocker in (*verdict.blockers, *verdict.awaited) if blocker.move is Move.PERSON)
    return [*known, *dict.fromkeys(map(_briefly, (*waited.awaited, *people)))]


def _briefly(blocker: Blocker) -> Blocker:
    """Without a command that the next step has, or that only a listing should suggest."""
    needs_none = blocker.item or blocker.move is Move.MACHINE
    return Blocker(blocker.reasons, str(blocker), None if needs_none else blocker.command, move=blocker.move)


def _notes(waited: Waited, unlisted: int) -> Iterator[str]:
    view, new = waited.view, {item.id for item in waited.new}
    if unlisted > 0:
        yield f"{unlisted} more are awaited."
    red = (item for item in view.items if item.check and item.advisory and item.alias and not item.answer)
    if not waited.request.ignore_checks and (names := [item.name for item in red if item.id not in new]):
        yield f"These checks are still red, but not required: {', '.join(names)}."
    yield from view.notes
    yield from remarks(view.snapshot, waited.request)
    if waited.fault:
        yield f"This may be out of date, since the last look failed: {waited.fault}"
