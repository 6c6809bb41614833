"""Hands items to agents, so that no two work on the same item or the same lines."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import attrs

from gh_address_cr.agents import DEFAULT_AGENT
from gh_address_cr.ledger.claims import Classified, Leased, LeaseEnded
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.leases import Lease
from gh_address_cr.policy.next_step import Step, by_urgency, next_step
from gh_address_cr.policy.stacks import current_binding, stack_problem
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import GateVerdict
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import NOT_ELIGIBLE, Failure, FailureKind

_READ_ONLY = {"triage", "verifier", "review_producer", "gatekeeper"}
_TERM = timedelta(hours=1)


@attrs.frozen
class Grant:
    lease: Lease
    is_new: bool


def new_id(prefix: str) -> str:
    return f"{prefix}_{os.urandom(10).hex()}"


def can_lease(view: View, item_id: str, role: str) -> bool:
    """A verifier may also take an answer that has not gone out."""
    item = view.by_id.get(item_id)
    unsent = role == "verifier" and item_id in view.state.unpublished
    return item is not None and (unsent or item.standing in (Standing.OPEN, Standing.ASKED))


def at_work(view: View, now: datetime) -> list[Lease]:
    """The leases that hold, on items that still need them."""
    return [lease for lease in view.state.claims.held(now) if can_lease(view, lease.item, lease.role)]


def queue(view: View, now: datetime) -> list[Item]:
    """The blocking items that wait for somebody, the most urgent first."""
    waiting = (item for item in view.items if item.standing is Standing.OPEN and item.blocks)
    return sorted((item for item in waiting if not view.state.claims.holder(item.id, now)), key=by_urgency)


def free_step(view: View, verdict: GateVerdict) -> Step:
    """The next step that no lease refuses. Suggested commands name no agent, so they act as the default one."""
    taken = {lease.item: lease for lease in at_work(view, datetime.now(UTC)) if lease.agent != DEFAULT_AGENT}
    leased = {b.item.id: b.item for b in verdict.blockers if b.item and b.item.needs_decision and b.item.id in taken}
    free = tuple(blocker for blocker in verdict.blockers if not (blocker.item and blocker.item.id in leased))
    step = next_step(view.snapshot, attrs.evolve(verdict, blockers=free))
    if not leased or step.kind not in ("wait", "run_final_gate"):
        return step
    item = min(leased.values(), key=by_urgency)
    lease = taken[item.id]
    why = f"{item.name} is leased to {lease.agent} until {lease.expires_at}. Wait, or respond if that is you."
    return Step("wait", why, item=item)


def expire(session: Session, now: datetime) -> list[Lease]:
    with session.ledger.transaction() as state:
        claims = state.claims
        overdue = {item: lease for item, lease in claims.live.items() if not claims.holder(item, now)}
        session.ledger.record(*(LeaseEnded(item=item, status="expired") for item in overdue))
        return [claims.leases[lease] for lease in overdue.values()]


@contextmanager
def desk(session: Session, agent: str, role: str, now: datetime) -> Iterator[Desk]:
    """Read the forge, and keep everybody else from leasing, classifying or deciding until the block ends."""
    with session.exclusive():
        view = session.read()
        if problem := stack_problem(view.snapshot, needed=view.state.stacked):
            raise problem
        expire(session, now)
        with session.ledger.transaction():
            yield Desk(session, view, agent, role, now)


class Desk:
    """Leases items to one agent in one role."""

    def __init__(self, session: Session, view: View, agent: str, role: str, now: datetime) -> None:
        self.view = view
        self._session = session
        self._claims = view.state.claims
        self.agent, self._role, self.now = agent, role, now
        self._rivals: dict[str, list[Lease]] = defaultdict(list)  # By path.
        for lease in at_work(view, now):
            if not ({lease.role, role} <= _READ_ONLY or self._is_own(lease)):
                self._rivals[view.by_id[lease.item].path].append(lease)

    def named(self, name: str) -> Grant:
        item_id = name if ":" in name else self.view.id_of(name)
        if not can_lease(self.view, item_id, self._role):
            raise self._nothing(f"{name} is not an open item of {self.view.target}.")
        item, lease = self.view.by_id[item_id], self._claims.holder(item_id, self.now)
        if lease and not self._is_own(lease):
            raise Failure(
                "LEASE_LOCKED_ITEM",
                f"{item.name} is leased to {lease.agent}, as {lease.role}, until {lease.expires_at}.",
                "Take another item.",
                exit_code=NOT_ELIGIBLE,
                kind=FailureKind.LEASED,
                waiting_on="lease",
                status="LEASE_LOCKED_ITEM",
                details={"item_id": item.id, "lease_id": lease.id},
            )
        return self._first([item])

    def next(self) -> Grant:
        items = queue(self.view, self.now)
        if self._role == "triage":
            items.sort(key=lambda item: item.id in self._claims.classified)
        if not items:
            raise self._nothing(f"No open item of {self.view.target} is free.")
        return self._first(items)

    def batch(self, paths: Collection[str]) -> list[Grant]:
        """Every open thread that triage has not declined, those that the agent already holds included."""
        threads = [
            item
            for item in self.view.items
            if item.thread and item.standing is Standing.OPEN and item.blocks and (not paths or item.path in paths)
            if not (lease := self._claims.holder(item.id, self.now)) or self._is_own(lease)
            if self._claims.classified.get(item.id, "fix") == "fix" and not self._rival(item)
        ]
        if not threads:
            raise self._nothing(f"No open thread of {self.view.target} is free to be fixed in a batch.")
        if new := tuple(item.id for item in threads if item.id not in self._claims.classified):
            self._session.ledger.record(Classified(items=new, word="fix", agent=self.agent))
        return self._grant(threads)

    def _first(self, items: Sequence[Item]) -> Grant:
        ready = [item for item in items if self._role != "fixer" or item.id in self._claims.classified]
        if free := next((item for item in ready if not self._rival(item)), None):
            return self._grant([free])[0]
        if len(ready) < len(items):
            raise self._untriaged(next(item for item in items if item.id not in self._claims.classified))
        rival = self._rival(ready[0])
        assert rival
        raise Failure(
            "CONFLICT_KEYS_OVERLAP",
            f"{ready[0].name} shares lines of {ready[0].path} with an item that {rival.agent} holds.",
            f"Wait for their answer, or until {rival.expires_at}.",
            kind=FailureKind.LEASED,
            waiting_on="lease",
            status="LEASE_REJECTED",
            details={"item_id": ready[0].id},
        )

    def _grant(self, items: Sequence[Item]) -> list[Grant]:
        """A lease that is asked for again keeps its ids, and follows the stack."""
        binding, grants = current_binding(self.view.snapshot), []
        for item in items:
            held = self._claims.holder(item.id, self.now)
            grants.append(Grant(attrs.evolve(held or self._lease(item), binding=binding), is_new=not held))
        if changed := tuple(g.lease for g in grants if g.lease != self._claims.leases.get(g.lease.id)):
            self._session.ledger.record(Leased(leases=changed))
        return grants

    def _lease(self, item: Item) -> Lease:
        return Lease(
            id=new_id("lease"),
            request_id=new_id("req"),
            item=item.id,
            agent=self.agent,
            role=self._role,
            created_at=self.now.isoformat(timespec="seconds"),
            expires_at=(self.now + _TERM).isoformat(timespec="seconds"),
        )

    def _is_own(self, lease: Lease) -> bool:
        return (lease.agent, lease.role) == (self.agent, self._role)

    def _rival(self, item: Item) -> Lease | None:
        rivals = self._rivals.get(item.path, ())
        return next((lease for lease in rivals if _overlap(item, self.view.by_id[lease.item])), None)

    def _nothing(self, message: str) -> Failure:
        return Failure(
            "NO_ELIGIBLE_ITEM",
            message,
            exit_code=NOT_ELIGIBLE,
            kind=FailureKind.NO_WORK,
            waiting_on="work_item",
            status="NO_ELIGIBLE_ITEM",
            command=command(self.view.target, "address", "--lean"),
        )

    def _untriaged(self, item: Item) -> Failure:
        return Failure(
            "MISSING_CLASSIFICATION",
            f"{item.name} must be classified before a fixer takes it.",
            kind=FailureKind.NOT_ACCEPTED,
            waiting_on="classification",
            command=command(self.view.target, "agent classify", item.name, "--classification fix --note '<why>'"),
            details={"item_id": item.id},
        )


def _lines(item: Item) -> range:
    ends = (item.line, item.thread and item.thread.start_line, item.finding and item.finding.end_line)
    known = [line for line in ends if line]
    return range(min(known), max(known) + 1) if known and item.path else range(0)


def _overlap(one: Item, other: Item) -> bool:
    first, second = _lines(one), _lines(other)
    return max(first.start, second.start) < min(first.stop, second.stop)
