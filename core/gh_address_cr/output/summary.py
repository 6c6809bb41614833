"""The summary that `address`, `threads`, `review`, `findings` and `adapter` print."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, NotRequired, TypedDict

import attrs

from gh_address_cr.model.items import Item
from gh_address_cr.model.reasons import Move
from gh_address_cr.output import wire
from gh_address_cr.output.item_rows import ItemRow, item_row
from gh_address_cr.output.shapes import PrimaryAction, Untrusted, if_any
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.stacks import stack_fields
from gh_address_cr.output.steps import Rest, next_action, primary_action, rest_fields, step_after
from gh_address_cr.output.summary_context import Context, context_of
from gh_address_cr.output.wire import AwaitedRow, Judgement
from gh_address_cr.policy.gate import evaluate
from gh_address_cr.policy.next_step import Step
from gh_address_cr.policy.selection import blocking_first
from gh_address_cr.policy.stacks import layers, wrong_layer
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import Demands, GateVerdict
from gh_address_cr.prove.codes import SUMMARY_COUNTS, summary_counts
from gh_address_cr.session.listing import Listing
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import BLOCKED
from gh_address_cr.support.text import json_text
lazy from gh_address_cr.output.screen import listing_text

type Style = Literal["address", "threads", "review"]

_LEAN_TEMPLATES = {
    "resolve": ("answer", "resolve", "resolve_decline", "batch_next", "resolve_batch", "publish", "final_gate"),
    "publish": ("publish", "final_gate"),
}


class ReviewCounts(TypedDict, total=False):
    findings_count: int
    closed_count: int
    closed_unchanged_count: int
    awaiting_push_count: int
    left_out_count: int
    summary: Untrusted
    verdict: Literal["approve", "needs-work", "abstain"]
    usage: dict[str, float]
    problems: list[str]


class Aside(TypedDict, total=False):
    awaited: list[AwaitedRow]
    awaited_left: int
    settled: Annotated[int, "Only `threads` lists them, or `address` with their names."]
    not_selected: Annotated[int, "Unsettled items that the selection leaves out."]
    folded: Annotated[int, "Bots' summaries and chatter, and minimized comments, which are not listed."]


class Lists(Aside):
    threads: NotRequired[list[ItemRow]]
    items: list[ItemRow]


class Summary(Judgement, ReviewCounts, Lists, Rest):
    """The output of `address` and `threads`, and of `review`, `findings` and `adapter` with no sink."""

    reason_code: str
    gate_scope: Literal["inline"]
    counts: Annotated[dict[str, int], SUMMARY_COUNTS]
    primary_action: PrimaryAction
    context: Context


@attrs.frozen(kw_only=True)
class Outcome:
    status: str
    reason_code: str
    waiting_on: str | None = None
    exit_code: int = BLOCKED
    advice: str = ""
    artifact: Path | None = None
    files: Mapping[Path, Callable[[], str]] = frozendict()  # The artifact, if it is still to be written.


def render_summary(
    session: Session,
    listing: Listing,
    style: Style = "address",
    outcome: Outcome | None = None,
    extra: ReviewCounts | None = None,
) -> Shown:
    """What `address` and the other listings print."""
    view, lean = listing.view, listing.selection.lean
    demands = Demands(checks="none") if listing.selection.ignore_checks else Demands()
    verdict = evaluate(view.items, view.snapshot, view.state, demands)
    printed = {item.id: item for item in listing.items}
    step = step_after(view, verdict, printed)
    first = _first_blocker(verdict, style)
    outcome = outcome or _outcome(session, view, verdict, first, style)
    if outcome.advice and step.kind == "run_final_gate":
        step = Step("resolve", outcome.advice)
    notes = [*view.notes, *filter(None, [_layer_note(session, view, step)])]
    notes += [outcome.advice] if outcome.advice and outcome.advice != step.why else []
    # No answer clears a check or a conflict.
    kind = "" if step.item and step.item.problem else step.kind
    wanted = _LEAN_TEMPLATES.get(kind, ("address", "final_gate"))
    selected = step.item or first
    document: Summary = {
        "status": outcome.status,
        "reason_code": outcome.reason_code,
        "waiting_on": outcome.waiting_on,
        "exit_code": outcome.exit_code,
        "next_action": " ".join((*notes, next_action(step))),
        **wire.names(view.target),
        "item_id": first.id if first else None,
        "item_kind": wire.item_kind(first, view.target) if first else None,
        "artifact_path": str(outcome.artifact or session.workspace),
        "gate_scope": "inline",
        "completion_scope": "pull_request",
        "mergeable": verdict.mergeable,
        "whose_move": verdict.move,
        "counts": summary_counts(verdict),
        "primary_action": primary_action(step),
        "context": context_of(listing, selected if selected and selected.id in printed else None),
        "commands": wire.templates(view.target, wanted if lean else (), settings=view.snapshot.settings),
        **stack_fields(view.snapshot),
        **(extra or {}),
        **_lists(listing, verdict, style),
        **rest_fields(listing),
    }
    files = {**outcome.files, session.workspace / "last-machine-summary.json": lambda: json_text(document)}

    def text() -> str:
        return listing_text(session, listing, outcome.status, verdict, step, notes)

    return Shown(document, text, outcome.exit_code, files=files)


def _lists(listing: Listing, verdict: GateVerdict, style: Style) -> Lists:
    view, lean, printed = listing.view, listing.selection.lean, {item.id: item for item in listing.items}
    items = [printed[item.id] for item in view.items if item.id in printed]
    if style != "threads":
        items = blocking_first(items)
    others = _rows(view, [item for item in items if style == "review" or not item.thread], lean)
    listed: Lists = {"items": others}
    if style != "review":
        listed = {"threads": _rows(view, [item for item in items if item.thread], lean), **listed}
    awaited, unsaid = wire.affordable(verdict.awaited)
    aside: Aside = {
        "settled": listing.settled,
        "not_selected": listing.passed_over,
        "folded": view.folded,
        "awaited": [wire.awaited_row(blocker) for blocker in awaited],
        "awaited_left": unsaid,
    }
    return {**listed, **if_any(aside)}


def _rows(view: View, items: Sequence[Item], lean: bool) -> list[ItemRow]:
    return [item_row(item, view.target, view.state, lean=lean) for item in items]


def _first_blocker(verdict: GateVerdict, style: Style) -> Item | None:
    """What stops `address`, which is for threads, is first of all a finding."""
    items = [blocker.item for blocker in verdict.blockers if blocker.item]
    findings = [item for item in items if item.finding and item.blocks and style == "address"]
    return next(iter(findings or items), None)


def _outcome(session: Session, view: View, verdict: GateVerdict, first: Item | None, style: Style) -> Outcome:
    """The exit code says whether an item blocks, and the status whether the gate would pass."""
    if verdict.passed:
        return Outcome(status="PASSED", reason_code="PASSED", exit_code=0)
    if first is None:
        status, reason = "ACTION_REQUIRED" if verdict.move is Move.OURS else "WAITING", verdict.reasons[0]
        return Outcome(status=status, reason_code=reason.code, waiting_on=reason.waiting_on, exit_code=0)
    if first.problem:
        return Outcome(status="BLOCKED", reason_code="BLOCKING_ITEMS_REMAIN", waiting_on=first.traits.reason.waiting_on)
    if style == "address" and first.finding and first.blocks:
        return Outcome(status="BLOCKED", reason_code="AUTO_SIMPLE_NOT_ELIGIBLE", waiting_on="local_findings")
    if style == "address":
        path = session.workspace / "address-request.json"
        return _requesting("WAITING_FOR_SIMPLE_ADDRESS", "agent_fix", path, partial(_address_request, view))
    if first.finding and first.needs_decision:
        path = session.workspace / "loop-request.json"
        return _requesting("WAITING_FOR_FIX", "human_fix", path, partial(_loop_request, view, first))
    return Outcome(status="BLOCKED", reason_code="BLOCKING_ITEMS_REMAIN", waiting_on="unresolved_items")


def _requesting(code: str, waiting_on: str, path: Path, request: Callable[[], str]) -> Outcome:
    return Outcome(status="BLOCKED", reason_code=code, waiting_on=waiting_on, artifact=path, files={path: request})


def _address_request(view: View) -> str:
    rows = _rows(view, [item for item in view.items if item.thread and item.blocks], lean=False)
    claimable = [row["item_id"] for row in rows if row["state"] in ("open", "stale")]
    skeleton = wire.batch_skeleton("", ({"item_id": item} for item in claimable))
    request = {
        "threads": rows,
        "claimable_item_ids": claimable,
        "batch_response_skeleton": skeleton,
        **wire.names(view.target),
        "commands": wire.templates(view.target, settings=view.snapshot.settings),
    }
    return json_text(request)


def _loop_request(view: View, item: Item) -> str:
    row = item_row(item, view.target, view.state, lean=False)
    request = {
        **wire.names(view.target),
        "target": view.target.words,
        "item": {**row, "untrusted_content": wire.untrusted_content(item, view.target)},
        "resume_command": command(view.target, "address"),
    }
    return json_text(request, indent=2)


def _layer_note(session: Session, view: View, step: Step) -> str:
    checkout = session.app.context.checkout
    applies = checkout and step.kind == "resolve" and layers(view.snapshot)
    return wrong_layer(view.snapshot, checkout.branch()) if checkout and applies else ""
