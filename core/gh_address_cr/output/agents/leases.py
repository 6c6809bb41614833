"""Leases, in lists and in failures."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NotRequired

from gh_address_cr.output.shapes import LeaseNames, LeaseRecovery, Named, named
from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.agents.recovery import Recovery, is_outdated, recovery_of
lazy from gh_address_cr.model.leases import Lease
lazy from gh_address_cr.output.item_rows import item_state
lazy from gh_address_cr.output.shown import Shown
lazy from gh_address_cr.session.session import Session
lazy from gh_address_cr.session.view import View


class LeaseRow(LeaseNames):
    role: str
    status: str
    created_at: str
    expires_at: str
    request_path: str
    lease_recovery: LeaseRecovery


class Leases(Named):
    """The output of `agent leases` and `agent reclaim`."""

    leases: list[LeaseRow]
    expired_count: NotRequired[int]


def request_path(workspace: Path, lease: Lease) -> Path:
    return workspace / f"action-request-{lease.request_id}.json"


def render_leases(session: Session, leases: Sequence[Lease], now: datetime, *, reclaimed: bool = False) -> Shown:
    view, workspace = cache(session.view), session.workspace
    rows = [_row(workspace, view(), lease, now) for lease in leases]
    lines = (f"{lease.item}: {lease.status}, {lease.role} {lease.agent}, until {lease.expires_at}" for lease in leases)
    text = "\n".join((f"{session.target}: leases: {len(leases)}", *lines))
    document: Leases = {**named("LEASES_RECLAIMED" if reclaimed else "LEASES_READY", session.target), "leases": rows}
    if reclaimed:
        document["expired_count"] = len(rows)
    return Shown(document, text)


@contextmanager
def explaining(session: Session, now: datetime, agent: str | None = None, **about: str) -> Iterator[None]:
    """Give a failure the ids that it is *about* and, if a lease is at fault, the way for *agent* to recover."""
    try:
        yield
    except Failure as failure:
        details, again = about | failure.details, None
        if lease := session.ledger.state.claims.leases.get(failure.details.get("lease_id", "")):
            view = session.view()
            recovery = recovery_of(view, lease, now, agent, outdated=is_outdated(failure))
            details["lease_recovery"], again = _recovery(view, lease, recovery), recovery.command
        raise failure.but(details=details, command=failure.command or again) from failure


def _row(workspace: Path, view: View, lease: Lease, now: datetime) -> LeaseRow:
    return {
        **lease_names(lease),
        "role": lease.role,
        "status": lease.status,
        "created_at": lease.created_at,
        "expires_at": lease.expires_at,
        "request_path": str(request_path(workspace, lease)),
        "lease_recovery": _recovery(view, lease, recovery_of(view, lease, now)),
    }


def lease_names(lease: Lease) -> LeaseNames:
    return {"lease_id": lease.id, "item_id": lease.item, "agent_id": lease.agent, "request_id": lease.request_id}


def _recovery(view: View, lease: Lease, recovery: Recovery) -> LeaseRecovery:
    item = view.by_id.get(lease.item)
    document: LeaseRecovery = {
        **lease_names(lease),
        "lease_status": lease.status,
        "item_state": item_state(item, view.state)[0] if item else "closed",
        "recovery_outcome": recovery.outcome,
        "reason_code": recovery.code,
    }
    if recovery.command:
        document["resume_command"] = recovery.command
    return document
