"""The summary that `address`, `threads`, `review`, `findings` and `adapter` print."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import attrs

from gh_address_cr.model.items import Item
from gh_address_cr.model.reasons import Move
from gh_address_cr.output import wire
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.steps import next_action, primary_action, rest_fields, step_after
from gh_address_cr.output.wire import Json
from gh_address_cr.policy.gate import evaluate
from gh_address_cr.policy.next_step import Step
from gh_address_cr.policy.selection import blocking_first
from gh_address_cr.policy.stacks import layers, wrong_layer
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import Demands, GateVerdict
from gh_address_cr.prove.codes import summary_counts
from gh_address_cr.session.listing import Listing
from gh_address_cr.session.session import Session, View
from gh_address_cr.support.errors import BLOCKED
from gh_address_cr.support.text import json_text
lazy from gh_address_cr.output.screen import listing_text

type Style = Literal["address", "threads", "review"]

_EXCERPT = 500
_MOST_FILES = 30
_LEAN_TEMPLATES = {
    "resolve": ("answer", "resolve", "resolve_decline", "batch_next", "resolve_batch", "publish", "final_gate"),
    "publish": ("publish", "final_gate"),
}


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
    extra: Json | None = None,
) -> Shown:
    view, lean = listing.view, listing.selection.lean
    demands = Demands(checks="none") if listing.selection.ignore_checks else Demands()
    verdict = evaluate(view.items, view.snapshot, view.state, demands)
    printed = {item.id: item for item in listing.items}
    step = step_after(view, verdict, printed)
    first = _first_blocker(verdict, style)
    outcome = outcome or _outcome(session, view, verdict, first, style)
    if outcome.advice and step.kind == "run_final_gate":
        step = Step("resolve", outcome.advice)
    notes = [*view.snapshot.notes, *filter(None, [_layer_note(session, view, step)])]
    notes += [outcome.advice] if outcome.advice and outcome.advice != step.why else []
    # No answer clears a check or a conflict.
    kind = "" if step.item and step.item.problem else step.kind
    wanted = _LEAN_TEMPLATES.get(kind, ("address", "final_gate"))
    selected = step.item or first
    document = {
        "status": outcome.status,
        "reason_code": outcome.reason_code,
        "waiting_on": outcome.waiting_on,
        "exit_code": outcome.exit_code,
        "next_action": " ".join((*notes, next_action(step))),
        **wire.names(view.target),
        "item_id": first and first.id,
        "item_kind": first and wire.item_kind(first, view.target),
        "artifact_path": str(outcome.artifact or session.workspace),
        "gate_scope": "inline",
        "completion_scope": "pull_request",
        "mergeable": verdict.mergeable,
        "whose_move": verdict.move,
        "counts": summary_counts(verdict),
        "primary_action": primary_action(step),
        "context": _context(listing, selected if selected and selected.id in printed else None),
        "commands": wire.templates(view.target, wanted if lean else (), settings=view.snapshot.settings),
        **wire.stack_fields(view.snapshot),
        **(extra or {}),
        **_lists(listing, verdict, style),
        **rest_fields(listing),
    }
    files = {**outcome.files, session.workspace / "last-machine-summary.json": lambda: json_text(document)}

    def text() -> str:
        return listing_text(session, listing, outcome.status, verdict, step, notes)

    return Shown(document, text, outcome.exit_code, files=files)


def _lists(listing: Listing, verdict: GateVerdict, style: Style) -> Json:
    view, lean, printed = listing.view, listing.selection.lean, {item.id: item for item in listing.items}
    items = [printed[item.id] for item in view.items if item.id in printed]
    if style != "threads":
        items = blocking_first(items)
    lists: Json = {} if style == "review" else {"threads": _rows(view, [item for item in items if item.thread], lean)}
    lists["items"] = _rows(view, [item for item in items if style == "review" or not item.thread], lean)
    awaited, unsaid = wire.affordable(verdict.awaited)
    optional = {
        "settled": listing.settled,
        "not_selected": listing.passed_over,
        "folded": view.folded,
        "awaited": [wire.awaited_row(blocker) for blocker in awaited],
        "awaited_left": unsaid,
    }
    return lists | {name: value for name, value in optional.items() if value}


def _rows(view: View, items: Sequence[Item], lean: bool) -> list[Json]:
    return [wire.item_row(item, view.target, view.state, lean=lean) for item in items]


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
    request = {"threads": rows, "claimable_item_ids": claimable, "batch_response_skeleton": skeleton}
    request |= wire.names(view.target) | {"commands": wire.templates(view.target, settings=view.snapshot.settings)}
    return json_text(request)


def _loop_request(view: View, item: Item) -> str:
    row = wire.item_row(item, view.target, view.state, lean=False)
    request = wire.names(view.target) | {
        "target": view.target.words,
        "item": row | {"untrusted_content": wire.untrusted_content(item, view.target)},
        "resume_command": command(view.target, "address"),
    }
    return json_text(request, indent=2)


def _context(listing: Listing, item: Item | None) -> Json:
    view, selection = listing.view, listing.selection
    changed = () if selection.lean else view.snapshot.files or ()
    change, checks = view.snapshot.change, view.snapshot.checks
    availability = "not_loaded" if not change.head else "unavailable" if checks.unreadable else "present"
    files = [
        {
            "path": f.path,
            "status": f.status,
            "additions": f.additions,
            "deletions": f.deletions,
            "changes": f.additions + f.deletions,
        }
        for f in (changed if selection.settled or selection.limit == 0 else changed[:_MOST_FILES])
    ]
    return {
        "pull_request": {"base_ref": change.base_ref, "head_ref": change.head_ref, "head_sha": change.head},
        "checks": {"availability": availability, "counts": Counter(run.state for run in checks.runs)},
        "changed_files": files,
        **({"changed_files_left": len(changed) - len(files)} if len(changed) > len(files) else {}),
        "selected_item": _selected(view, item),
    }


def _selected(view: View, item: Item | None) -> Json:
    """With no item it has the same keys, all null."""
    truncated = item and len(item.text) > _EXCERPT
    return {
        "item_id": item and item.id,
        "path": (item and item.path) or None,
        "line": item and item.line,
        **(wire.span(item) if item else dict.fromkeys(("start_line", "side"))),
        "comment_excerpt": item and item.text[:_EXCERPT],
        "comment_excerpt_truncated": truncated,
        "full_comment_command": command(view.target, "address", item.name) if item and truncated else None,
    }


def _layer_note(session: Session, view: View, step: Step) -> str:
    checkout = session.app.context.checkout
    applies = checkout and step.kind == "resolve" and layers(view.snapshot)
    return wrong_layer(view.snapshot, checkout.branch()) if checkout and applies else ""
