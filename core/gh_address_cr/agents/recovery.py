"""How a lease stands, and what its agent can do about it."""

import shlex
from datetime import datetime
from typing import Literal, NamedTuple

from gh_address_cr.agents.leasing import can_lease
from gh_address_cr.model.leases import Lease
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure, FailureKind


class Recovery(NamedTuple):
    outcome: Literal["renew", "reclaim", "refresh_state", "stop", "already_completed"]
    code: str
    command: str | None = None  # It takes the item again.


def is_outdated(failure: Failure) -> bool:
    """Whether the failure is of a lease that only needs to be asked for again."""
    return failure.kind in (FailureKind.STALE, FailureKind.STACK) and "lease_id" in failure.details


def recovery_of(
    view: View, lease: Lease, now: datetime, asker: str | None = None, *, outdated: bool = False
) -> Recovery:
    holder = view.state.claims.holder(lease.item, now)
    if lease.status == "accepted" or not can_lease(view, lease.item, lease.role):
        return Recovery("already_completed", "LEASE_ALREADY_COMPLETED")
    if holder and (holder.id != lease.id or asker not in (None, lease.agent)):
        return Recovery("stop", "LEASE_RECOVERY_STOP")
    if holder and not outdated:
        return Recovery("stop", "LEASE_ACTIVE")
    flags = ("--role", lease.role, "--agent-id", lease.agent, "--item-id", lease.item)
    again = command(view.target, "agent next", shlex.join(flags))
    if not holder and lease.status == "active":
        return Recovery("renew", "EXPIRED_LEASE_RENEWABLE", again)
    if lease.status == "expired":
        return Recovery("reclaim", "EXPIRED_LEASE_RECLAIMABLE", again)
    return Recovery("refresh_state", "STALE_REQUEST_CONTEXT", again)
