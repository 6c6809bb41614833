"""Classifications: reading them from JSON or Markdown, and recording them."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Final

import attrs

from gh_address_cr.agents.formats import Resolution, WorkflowDecision, parse
from gh_address_cr.ledger.claims import Classified, LeaseEnded
from gh_address_cr.model.items import Item
from gh_address_cr.model.leases import Claims
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure, FailureKind, bad_input
from gh_address_cr.support.markdown import CodeBlock, code_blocks
from gh_address_cr.support.text import redact

INVALID = "INVALID_WORKFLOW_DECISION"
SCHEMA: Final = "workflow_decision.v1"
NO_REQUEST = "none"
_ALIAS = re.compile(r"[A-Z]\d+", re.I)


@attrs.frozen
class Classification:
    item: str
    word: Resolution
    record: str  # The hash of the ledger's entry.
    released_lease: str | None


def read_decisions(text: str) -> list[WorkflowDecision]:
    """One workflow_decision.v1 object, a list of them, or Markdown with `decision` blocks."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        if not (data := list(_blocks(text))):
            message = f"The input has no ```decision block, and is not valid JSON: {error}."
            raise bad_input(INVALID, message, "Correct it there.") from error
    if not (rows := data if isinstance(data, list) else [data]):
        raise bad_input(INVALID, "The input has no decision.", "Add one.")
    return [parse(WorkflowDecision, row, INVALID, f"Decision {number}") for number, row in enumerate(rows, 1)]


def decision_on(item: str, word: Resolution, note: str) -> WorkflowDecision:
    if not note.strip():
        code = "MISSING_CLASSIFICATION_NOTE"
        raise Failure(code, "--note is blank.", "Say why.", kind=FailureKind.BAD_INPUT, waiting_on="classification")
    return WorkflowDecision(schema_version=SCHEMA, request_id=NO_REQUEST, item_id=item, decision=word, reason=note)


def classify(session: Session, decisions: Sequence[WorkflowDecision], agent: str) -> list[Classification]:
    """Record all of *decisions* or none. The forge is read only for an item that is new to us."""
    view = session.view()
    if any(":" in decision.item_id and decision.item_id not in view.by_id for decision in decisions):
        view = session.read()
    with session.ledger.transaction() as state:
        requests = {lease.request_id: lease.item for lease in state.claims.leases.values()}
        done = []
        for decision in decisions:
            item = _item(view, decision.item_id)
            if requests.get(decision.request_id, item.id) != item.id:
                message = f"The request {decision.request_id} was not for {item.name}."
                raise Failure(
                    "STALE_REQUEST_CONTEXT",
                    message,
                    "Copy both ids from one request.",
                    kind=FailureKind.STALE,
                    waiting_on="lease",
                )
            done.append(_record(session, state.claims, item, decision, agent))
        return done


def _item(view: View, name: str) -> Item:
    if name in view.by_id or _ALIAS.fullmatch(name):
        return view.item(name)
    message = f"{view.target} has no item {name}."
    raise Failure(
        "ITEM_NOT_FOUND",
        message,
        "Take an id from `address`.",
        kind=FailureKind.NOT_ACCEPTED,
        waiting_on="work_item",
        details={"item_id": name},
    )


def _record(session: Session, claims: Claims, item: Item, decision: WorkflowDecision, agent: str) -> Classification:
    lease = claims.leases.get(claims.live.get(item.id, ""))
    released = lease.id if lease and lease.role == "triage" else None
    if released:
        session.ledger.record(LeaseEnded(item=item.id, status="released"))
    note = redact(decision.reason.strip())
    session.ledger.record(Classified(items=(item.id,), word=decision.decision, note=note, agent=agent))
    return Classification(item.id, decision.decision, session.ledger.hash, released)


def _blocks(text: str) -> Iterator[dict[str, str]]:
    """A model may indent its blocks, or wrap its whole answer in a longer fence."""
    for outer in code_blocks("\n".join(line.strip() for line in text.splitlines()), html=False):
        inner = [outer] if _is_decision(outer) else code_blocks(outer.code, html=False)
        for block in filter(_is_decision, inner):
            if not block.is_closed:
                raise bad_input(INVALID, "The last decision block is not closed.", f"End it with {block.fence}.")
            yield _fields(block.code.splitlines())


def _is_decision(block: CodeBlock) -> bool:
    return block.info.lower() == "decision" and not block.is_nested


def _fields(lines: Sequence[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if not line.strip():
            continue
        if not colon or (key := key.lower()) not in attrs.fields_dict(WorkflowDecision) or key in fields:
            message = f"A decision block has the unknown or repeated line {line.strip()!r}."
            raise bad_input(INVALID, message, "Write item_id, decision and, last, reason.")
        fields[key] = value
        if key == "reason":
            rest = textwrap.dedent("\n".join(lines[number:]))
            fields[key] = f"{value.removeprefix('|')}\n{rest}".strip()
            break
    return {"schema_version": SCHEMA, "request_id": NO_REQUEST} | fields
