"""The names and shapes that scripts rely on. Some mention GitHub, whatever the forge."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from gh_address_cr.agents import PROTOCOL
from gh_address_cr.ledger.state import State, now
from gh_address_cr.model.decisions import FIXES
from gh_address_cr.model.forge import Layer, Snapshot, Target
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.markers import without_markers
from gh_address_cr.model.reasons import Reason
from gh_address_cr.model.settings import Settings
from gh_address_cr.policy.stacks import fingerprint
from gh_address_cr.policy.suggest import command, run_flag
from gh_address_cr.policy.verdict import Blocker
lazy from gh_address_cr.policy.suggestions import suggestions_of

Json = dict[str, Any]

EXCERPT_BYTES = 3000  # For the 500 characters of `comment_excerpt`, even if JSON escapes them all.
EVIDENCE_REASONS = (Reason.STALE_EVIDENCE, Reason.UNBOUND_EVIDENCE, Reason.UNVERIFIED_EVIDENCE)

_FIX = "--commit <sha> --files <paths> --summary '<what changed>' --why '<why>' --validation '<command>=passed'"
_TEMPLATES = {
    "address": ("address", "--lean"),
    "answer": ("answer", "-m '<alias> fix: <what changed>'"),
    "review_auto_simple": ("review", "--auto-simple"),
    "threads": ("threads",),
    "classify": ("agent classify", "<item_id> --classification fix --note '<note>'"),
    "next": ("agent next", "--role fixer --agent-id <agent_id>"),
    "batch_next": ("agent next", "--batch --agent-id <agent_id>"),
    "submit": ("agent submit", "--input <response.json>"),
    "resolve": ("agent resolve", f"<item_id> {_FIX}"),
    "resolve_batch": ("agent resolve", "--input <batch-response.json>"),
    "resolve_homogeneous": ("agent resolve", "--commit <sha> --files <paths> --why '<why>' --validation '<command>'"),
    "resolve_decline": ("agent resolve", "<item_id> --disposition reject --why '<why>'"),
    "resolve_stale": ("agent resolve", "--stale --commit <sha> --files <paths> --why '<why>' --validation '<command>'"),
    "publish": ("agent publish",),
    "final_gate": ("final-gate",),
}
_GATE_TEMPLATES = {
    "evidence_add_reply": ("agent evidence add", "--item-id <item_id> --reply-url <url>"),
    "evidence_add_validation": (
        "agent evidence add",
        "--item-id <item_id> --commit <sha> --files <paths> --validation '<command>=passed'",
    ),
}
_BLOCKER_BYTES = 150  # Its keys, id and place.
_FINDING_STATUS = {"clarify": "CLARIFIED", "defer": "DEFERRED", "reject": "DROPPED"}


def names(target: Target | None) -> Json:
    return {"repo": target and target.repository.name, "pr_number": target and target.number}


def templates(
    target: Target | None, keys: Sequence[str] = (), *, gate: bool = False, settings: Settings | None = None
) -> dict[str, str]:
    """Command templates: those with these *keys*, or all."""
    known: dict[str, tuple[str, ...]] = {**_TEMPLATES, **(_GATE_TEMPLATES if gate else {})}
    known["answer"] += run_flag(settings)
    return {key: command(target, *known[key]) for key in keys or known}


def item_kind(item: Item, target: Target) -> str:
    return item.traits.wire_name.format(forge=target.repository.provider)


def span(item: Item) -> Json:
    """Where a thread's lines begin, if it has several, and whether they number the base's file or the head's."""
    thread = item.thread
    side = None if not (thread and thread.line) else "LEFT" if thread.on_old_side else "RIGHT"
    return {"start_line": thread and thread.start_line, "side": side}


def awaited_row(blocker: Blocker) -> Json:
    return {"whose_move": blocker.move, "message": str(blocker), "command": blocker.command}


def affordable(blockers: Sequence[Blocker], room: int = 4000) -> tuple[list[Blocker], int]:
    """Those that fit in *room* bytes, and how many do not. Reasons take turns, so that none crowds another out."""
    seen: Counter[Reason] = Counter()
    turns = []
    for index, blocker in enumerate(blockers):
        seen[blocker.reasons[0]] += 1
        turns.append((seen[blocker.reasons[0]], index))
    kept: list[int] = []
    for _, index in sorted(turns):
        room -= _BLOCKER_BYTES + len(f"{blockers[index]}{blockers[index].command}".encode(errors="replace"))
        if kept and room < 0:
            break
        kept.append(index)
    return [blockers[index] for index in sorted(kept)], len(blockers) - len(kept)


def can_apply(item: Item) -> bool:
    """Whether it has one suggestion. Several are alternatives, among which `apply` does not choose."""
    may_have_one = item.needs_decision and (item.thread or (item.finding and item.finding.suggestion))
    return bool(may_have_one) and len(suggestions_of(item, item.commit or "")) == 1


def item_state(item: Item, state: State) -> tuple[str, str]:
    """An item's `state` and `status`."""
    if item.standing is Standing.SETTLED and item.finding and item.answer and not item.answer.decision.automatic:
        word = item.answer.decision.word
        return ("fixed", "CLOSED") if word in FIXES else (word, _FINDING_STATUS.get(word, "CLOSED"))
    if item.standing is Standing.SETTLED or (item.standing is Standing.UNANSWERED and not item.finding):
        return "closed", "CLOSED"
    status = "STALE" if item.thread and item.thread.outdated and not item.thread.resolved else "OPEN"
    if item.standing is Standing.READY:
        return "publish_ready", status
    return "claimed" if state.claims.holder(item.id, datetime.now(UTC)) else status.lower(), status


def item_row(item: Item, target: Target, state: State, *, lean: bool) -> Json:
    """A row of `threads`, or for an item with no thread, of `items`."""
    row: Json = {"item_id": item.id, "alias": item.alias, "path": item.path or None, "line": item.line}
    row["state"], row["status"] = item_state(item, state)
    if thread := item.thread:
        row |= {"thread_id": thread.id, "is_resolved": thread.resolved, "is_outdated": thread.outdated}
        row["accepted_response_present"] = item.answer is not None and not item.needs_decision
        row |= {key: value for key, value in span(item).items() if not lean or value not in (None, "RIGHT")}
    if item.command:
        row["command"] = item.command
    flags = {
        "advisory": item.advisory and item.standing is not Standing.SETTLED,
        "unaccounted": item.unaccounted and item.needs_decision,
        "can_apply": can_apply(item),
        "needs_reply": item.standing is Standing.UNANSWERED,
        "waiting_for_reviewer": item.standing is Standing.ASKED,
    }
    row |= {name: True for name, holds in flags.items() if holds}
    if lean:
        claimable = item.standing is Standing.OPEN and row["state"] != "claimed"
        row |= {"claimable": claimable, "reply_evidence_present": item.reply is not None}
        # Listing a person's comment counts as reading it, and a check has no other name.
        must_be_read = item.newly_read or item.problem
        return row | {"author": item.author, "untrusted": True, "body": item.text} if must_be_read else row
    row |= {
        "item_kind": item_kind(item, target),
        "author": item.author,
        "severity": item.severity,
        "priority": item.priority,
        "url": item.comments[0].url if item.comments else item.check and item.check.url,
        "reply_evidence": item.reply and {"reply_url": item.reply.url, "author_login": item.reply.author},
        "untrusted": True,
        "body": item.text,
    }
    if item.explanation:
        row |= {"attempt": item.explanation.attempt, "fails_on_base": item.explanation.fails_on_base}
    if len(item.comments) > 1:
        row["comments"] = [{"author": c.author, "body": without_markers(c.body), "url": c.url} for c in item.comments]
    if suggestion := item.finding and item.finding.suggestion:
        row["suggestion"] = {
            "start_line": suggestion.start_line,
            "end_line": suggestion.end_line,
            "text": suggestion.text,
        }
    return row


def untrusted_content(item: Item, target: Target) -> Json:
    if item.finding:
        return {"source": "local_finding_producer", "body": item.text, "producer": item.finding.source}
    source = f"{target.repository.provider}_{'review_thread' if item.thread else item.kind}"
    return {"source": source, "body": item.text, "author_login": item.author}


def batch_skeleton(agent: str, rows: Iterable[Json]) -> Json:
    """A batch response, with blanks for all that *rows* leave out."""
    blank = {"item_id": "", "request_id": "", "lease_id": "", "fix_reply": {"summary": "", "why": ""}}
    return {
        "schema_version": PROTOCOL,
        "agent_id": agent,
        "resolution": "fix",
        "common": {"commit_hash": "", "files": [], "validation_commands": [{"command": "", "result": "passed"}]},
        "items": [blank | row for row in rows],
    }


def stack_fields(snapshot: Snapshot) -> Json:
    """`stack_context` and `stack_merge_readiness`."""
    stack = snapshot.stack
    context: Json = {"schema_version": "stack_context.v1", "availability": "absent", "observed_at": now()}
    if stack and stack.problem:
        context |= {
            "availability": stack.problem,
            "diagnostic": {"reason_code": f"STACK_CONTEXT_{stack.problem.upper()}"},
        }
    elif stack:
        members = [_member(layer) for layer in stack.layers]
        selected = next(member for member in members if member["pr_number"] == snapshot.change.target.number)
        context |= {"availability": "present", "topology_fingerprint": fingerprint(stack), "selected_pr": selected}
        context["stack"] = {
            "number": stack.number,
            "trunk_ref_name": stack.trunk,
            "size": len(members),
            "selected_position": selected["position"],
            "members": members,
        }
    readiness = "unknown" if stack and stack.problem else "not_evaluated"
    return {"stack_context": context, "stack_merge_readiness": readiness}


def _member(layer: Layer) -> Json:
    return {
        "position": layer.position,
        "pr_number": layer.target.number,
        "state": layer.state.upper(),
        "is_draft": layer.is_draft,
        "base_ref_name": layer.base_ref,
        "head_ref_name": layer.head_ref,
        "head_oid": layer.head,
        "merge_queue_state": layer.queue_state,
    }
