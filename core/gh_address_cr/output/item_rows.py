"""An item as a row of JSON."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Required, TypedDict

from gh_address_cr.ledger.state import State
from gh_address_cr.model.decisions import FIXES
from gh_address_cr.model.findings import SEVERITIES
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.markers import without_markers
from gh_address_cr.model.names import Target
from gh_address_cr.output.shapes import Untrusted
from gh_address_cr.output.wire import item_kind
lazy from gh_address_cr.policy.suggestions import suggestions_of

Status = Literal["OPEN", "STALE", "CLOSED", "CLARIFIED", "DEFERRED", "DROPPED"]
Side = Annotated[Literal["LEFT", "RIGHT"] | None, "On LEFT, the lines number the file in the base."]
_Flag = Literal["advisory", "unaccounted", "can_apply", "needs_reply", "waiting_for_reviewer"]
_FINDING_STATUS: dict[str, Status] = {"clarify": "CLARIFIED", "defer": "DEFERRED", "reject": "DROPPED"}


class Span(TypedDict):
    start_line: int | None
    side: Side


class ReplyEvidence(TypedDict):
    reply_url: str
    author_login: str | None


class CommentRow(TypedDict):
    author: str | None
    body: Untrusted
    url: str


class SuggestionFields(TypedDict):
    start_line: int
    end_line: int
    text: str | None


class ItemRow(TypedDict, total=False):
    """A thread, or any other feedback. `--lean` has `claimable` and `reply_evidence_present` in place of the texts."""

    item_id: Required[str]
    alias: Required[str | None]
    path: Required[str | None]
    line: Required[int | None]
    state: Required[str]
    status: Required[Status]
    start_line: int | None
    side: Side
    command: Annotated[str, "The git command that clears a conflict."]
    attempt: Annotated[int | None, "Of a failed check, from 1."]
    fails_on_base: Annotated[bool | None, "Whether the same check fails on the base. Null if that is unknown."]
    thread_id: str
    is_resolved: bool
    is_outdated: bool
    accepted_response_present: bool
    advisory: bool
    unaccounted: Annotated[bool, "A bot's words that no reader understood. `ack` settles them."]
    can_apply: Annotated[bool, "It has a suggestion that `apply` can write."]
    needs_reply: bool
    waiting_for_reviewer: bool
    claimable: bool
    reply_evidence_present: bool
    item_kind: str
    author: str | None
    severity: Annotated[str, SEVERITIES] | None
    priority: str | None
    url: str | None
    reply_evidence: ReplyEvidence | None
    untrusted: bool
    body: Untrusted
    comments: list[CommentRow]
    suggestion: SuggestionFields


def span(item: Item) -> Span:
    """Where a thread's lines begin, if it has several, and whether they number the base's file or the head's."""
    thread = item.thread
    side: Side = None if not (thread and thread.line) else "LEFT" if thread.on_old_side else "RIGHT"
    return {"start_line": thread.start_line if thread else None, "side": side}


def can_apply(item: Item) -> bool:
    """Whether it has one suggestion. Several are alternatives, among which `apply` does not choose."""
    may_have_one = item.needs_decision and (item.thread or (item.finding and item.finding.suggestion))
    return bool(may_have_one) and len(suggestions_of(item, item.commit or "")) == 1


def item_state(item: Item, state: State) -> tuple[str, Status]:
    """An item's `state` and `status`."""
    if item.standing is Standing.SETTLED and item.finding and item.answer and not item.answer.decision.automatic:
        word = item.answer.decision.word
        return ("fixed", "CLOSED") if word in FIXES else (word, _FINDING_STATUS.get(word, "CLOSED"))
    if item.standing is Standing.SETTLED or (item.standing is Standing.UNANSWERED and not item.finding):
        return "closed", "CLOSED"
    status: Status = "STALE" if item.thread and item.thread.outdated and not item.thread.resolved else "OPEN"
    if item.standing is Standing.READY:
        return "publish_ready", status
    return "claimed" if state.claims.holder(item.id, datetime.now(UTC)) else status.lower(), status


def item_row(item: Item, target: Target, state: State, *, lean: bool) -> ItemRow:
    """A row of `threads`, or for an item with no thread, of `items`."""
    its_state, status = item_state(item, state)
    row: ItemRow = {
        "item_id": item.id,
        "alias": item.alias,
        "path": item.path or None,
        "line": item.line,
        "state": its_state,
        "status": status,
    }
    if thread := item.thread:
        row |= {"thread_id": thread.id, "is_resolved": thread.resolved, "is_outdated": thread.outdated}
        row["accepted_response_present"] = item.answer is not None and not item.needs_decision
        place = span(item)
        if not lean or place["start_line"] is not None:
            row["start_line"] = place["start_line"]
        if not lean or place["side"] == "LEFT":
            row["side"] = place["side"]
    if item.command:
        row["command"] = item.command
    flags: dict[_Flag, bool] = {
        "advisory": item.advisory and item.standing is not Standing.SETTLED,
        "unaccounted": item.unaccounted and item.needs_decision,
        "can_apply": can_apply(item),
        "needs_reply": item.standing is Standing.UNANSWERED,
        "waiting_for_reviewer": item.standing is Standing.ASKED,
    }
    for name, holds in flags.items():
        if holds:
            row[name] = True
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
        "url": item.comments[0].url if item.comments else item.check.url if item.check else None,
        "reply_evidence": {"reply_url": item.reply.url, "author_login": item.reply.author} if item.reply else None,
        "untrusted": True,
        "body": item.text,
    }
    if item.explanation:
        row |= {"attempt": item.explanation.attempt, "fails_on_base": item.explanation.fails_on_base}
    if len(item.comments) > 1:
        row["comments"] = [{"author": c.author, "body": without_markers(c.body), "url": c.url} for c in item.comments]
    if item.finding and (suggestion := item.finding.suggestion):
        row["suggestion"] = {
            "start_line": suggestion.start_line,
            "end_line": suggestion.end_line,
            "text": suggestion.text,
        }
    return row
