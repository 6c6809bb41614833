"""Who is working on which item, when several agents share a pull request."""

from datetime import datetime

import attrs


@attrs.frozen(kw_only=True)
class Lease:
    id: str
    item: str
    agent: str
    expires_at: str
    status: str = "active"


@attrs.define
class Claims:
    leases: dict[str, Lease] = attrs.Factory(dict)  # By lease id, finished ones included.
    live: dict[str, str] = attrs.Factory(dict)  # The id of each item's active lease.

    def holder(self, item: str, when: datetime) -> Lease | None:
        lease = self.leases.get(self.live.get(item, ""))
        return lease if lease and datetime.fromisoformat(lease.expires_at) > when else None

    def accept(self, item: str) -> None:
        """A decision ends the item's lease."""
        if lease_id := self.live.pop(item, None):
            self.leases[lease_id] = attrs.evolve(self.leases[lease_id], status="accepted")
