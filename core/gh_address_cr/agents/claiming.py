"""`agent next`: leases one item or a batch. The handout is a listing, so an answer covers what it shows."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import attrs

from gh_address_cr.agents.leasing import Desk, Grant, at_work
from gh_address_cr.model.leases import Lease
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure, bad_input
from gh_address_cr.support.inputs import read_json
from gh_address_cr.support.state_files import safe_name

_INVALID_BATCH = "INVALID_BATCH_RESPONSE_JSON"

type Json = dict[str, Any]


@attrs.frozen(kw_only=True)
class Batch:
    view: View
    grants: Sequence[Grant]
    unread: frozenset[str]  # The items with comments that no listing had shown.
    path: Path  # The file to fill in.
    rows: Sequence[Json]  # Its items, and next its `common`, with what the agent has already written there.
    common: Json | None


def claim_one(session: Session, desk: Desk, name: str | None) -> tuple[View, Grant]:
    """The item of this name, or else the most urgent."""
    grant = desk.named(name) if name else desk.next()
    return session.show(desk.view, [desk.view.by_id[grant.lease.item]]), grant


def claim_batch(session: Session, desk: Desk, paths: Sequence[str]) -> Batch:
    path, earlier = _earlier_batch(session, desk.agent, desk.now)
    grants = desk.batch(paths)
    items = [desk.view.by_id[grant.lease.item] for grant in grants]
    unread = frozenset(item.id for item in items if item.coverage != desk.view.state.shown.get(item.id))
    rows = _rows(desk, earlier, [grant.lease for grant in grants])
    view = session.show(desk.view, items)
    return Batch(view=view, grants=grants, unread=unread, path=path, rows=rows, common=earlier.get("common"))


def _earlier_batch(session: Session, agent: str, now: datetime) -> tuple[Path, Json]:
    """The agent's batch file, and what it has written there. A file that another agent is using stays theirs."""
    own = session.workspace / f"batch-response-skeleton-{safe_name(agent)}.json"
    path = own if own.exists() else session.workspace / "batch-response-skeleton.json"
    try:
        earlier = read_json(str(path), _INVALID_BATCH) if path.exists() else {}
        if not isinstance(earlier, dict) or not isinstance(earlier.get("items", []), list):
            raise bad_input(_INVALID_BATCH, f"{path} is not a batch response.")
    except Failure as failure:
        remedy = "It may hold your work, so it was left alone. Correct it or delete it."
        raise failure.but(remedy=remedy) from failure
    owner = earlier.get("agent_id")
    if owner == agent:
        return path, earlier
    return own if any(lease.agent == owner for lease in session.ledger.state.claims.held(now)) else path, {}


def _rows(desk: Desk, earlier: Json, leases: Sequence[Lease]) -> list[Json]:
    """Keeps what the agent has written, except the words of answers that were accepted."""
    spent = {lease.id for lease in desk.view.state.claims.leases.values() if lease.status == "accepted"}
    rows = (row for row in earlier.get("items", ()) if isinstance(row, dict) and str(row.get("lease_id")) not in spent)
    written = {str(row.get("item_id")): row for row in rows}
    # A batch for other files leaves the rows of leases that the agent still holds.
    held = {lease.item: lease for lease in leases}
    held |= {old.item: old for old in at_work(desk.view, desk.now) if old.agent == desk.agent and old.item in written}
    return [
        written.get(item, {}) | {"item_id": item, "request_id": lease.request_id, "lease_id": lease.id}
        for item, lease in held.items()
    ]
