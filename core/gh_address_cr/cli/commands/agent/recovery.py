"""How a lease stands, and what its agent can do about it."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from gh_address_cr.agents.leasing import can_lease
from gh_address_cr.model.leases import Lease
from gh_address_cr.output import wire
from gh_address_cr.output.wire import Json
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.session import Session, View
from gh_address_cr.support.errors import Failure


def request_path(workspace: Path, lease: Lease) -> Path:
    return workspace / f"action-request-{lease.request_id}.json"


def lease_row(workspace: Path, view: View, lease: Lease, now: datetime) -> Json:
    return {
        **_lease_names(lease),
        "role": lease.role,
        "status": lease.status,
        "created_at": lease.created_at,
        "expires_at": lease.expires_at,
        "request_path": str(request_path(workspace, lease)),
        "lease_recovery": _recovery(view, lease, now, None),
    }


@contextmanager
def explaining(session: Session, now: datetime, agent: str | None = None, **about: str) -> Iterator[None]:
    """Give a failure the ids that it is *about* and, if a lease is at fault, the way for *agent* to recover."""
    try:
        yield
    except Failure as failure:
        if lease := session.ledger.state.claims.leases.get(failure.details.get("lease_id", "")):
            recovery = _recovery(session.view(), lease, now, agent, stale=failure.code == "STALE_REQUEST_CONTEXT")
            failure.details["lease_recovery"] = recovery
            failure.command = failure.command or recovery.get("resume_command")
        failure.details = about | failure.details
        raise


def _lease_names(lease: Lease) -> Json:
    return {"lease_id": lease.id, "item_id": lease.item, "agent_id": lease.agent, "request_id": lease.request_id}


def _recovery(view: View, lease: Lease, now: datetime, asker: str | None, *, stale: bool = False) -> Json:
    holder, item = view.state.claims.holder(lease.item, now), view.by_id.get(lease.item)
    if lease.status == "accepted" or not can_lease(view, lease.item, lease.role):
        outcome, code = "already_completed", "LEASE_ALREADY_COMPLETED"
    elif holder and (holder.id != lease.id or asker not in (None, lease.agent)):
        outcome, code = "stop", "LEASE_RECOVERY_STOP"
    elif holder and not stale:
        outcome, code = "stop", "LEASE_ACTIVE"
    elif not holder and lease.status == "active":
        outcome, code = "renew", "EXPIRED_LEASE_RENEWABLE"
    elif lease.status == "expired":
        outcome, code = "reclaim", "EXPIRED_LEASE_RECLAIMABLE"
    else:
        outcome, code = "refresh_state", "STALE_REQUEST_CONTEXT"
    recovery = _lease_names(lease) | {
        "lease_status": lease.status,
        "item_state": wire.item_state(item, view.state)[0] if item else "closed",
        "recovery_outcome": outcome,
        "reason_code": code,
    }
    if outcome in ("renew", "reclaim", "refresh_state"):
        flags = ("--role", lease.role, "--agent-id", lease.agent, "--item-id", lease.item)
        recovery["resume_command"] = command(view.target, "agent next", shlex.join(flags))
    return recovery
