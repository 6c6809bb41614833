"""Who is working on which item, when several agents share a pull request."""

from datetime import datetime

import attrs

from gh_address_cr.model.decisions import Binding, Validation


@attrs.frozen(kw_only=True)
class Lease:
    id: str
    item: str
    agent: str
    expires_at: str
    status: str = "active"
    role: str = "fixer"
    created_at: str = ""
    request_id: str = ""
    binding: Binding | None = None  # The revision of the stack that its request described.
    delivery: str = ""  # Set if the orchestrator dispatched it.
    refusals: int = 0  # Responses that the orchestrator has turned down.


@attrs.frozen(kw_only=True)
class Profile:
    """Evidence under a name, which a response may cite."""

    name: str
    commit: str
    files: tuple[str, ...]
    validations: tuple[Validation, ...]
    summary: str = ""
    why: str = ""
    test_command: str = ""
    test_result: str = ""
    severity: str = ""
    severity_note: str = ""


@attrs.frozen(kw_only=True)
class Orchestration:
    id: str
    max_concurrency: int
    most_refusals: int
    finished: bool = False


@attrs.define
class Claims:
    leases: dict[str, Lease] = attrs.Factory(dict)  # By lease id, finished ones included.
    live: dict[str, str] = attrs.Factory(dict)  # The id of each item's active lease.
    classified: dict[str, str] = attrs.Factory(dict)  # Each item's word from triage.
    notes: dict[str, str] = attrs.Factory(dict)  # What triage or a verifier last said of each item.
    profiles: dict[str, Profile] = attrs.Factory(dict)  # By name.
    orchestration: Orchestration | None = None

    def holder(self, item: str, when: datetime) -> Lease | None:
        lease = self.leases.get(self.live.get(item, ""))
        return lease if lease and datetime.fromisoformat(lease.expires_at) > when else None

    def held(self, when: datetime) -> list[Lease]:
        return [lease for item in self.live if (lease := self.holder(item, when))]

    def accept(self, item: str) -> None:
        """A decision ends the item's lease. If the item comes back, it needs triage again."""
        self.end(item, "accepted")
        self.classified.pop(item, None)
        self.notes.pop(item, None)

    def end(self, item: str, status: str) -> None:
        if lease_id := self.live.pop(item, None):
            self.leases[lease_id] = attrs.evolve(self.leases[lease_id], status=status)
