"""The events of the agent protocol."""

import attrs

from gh_address_cr.ledger.state import Event, State
from gh_address_cr.model.leases import Lease, Orchestration, Profile


@attrs.frozen(kw_only=True)
class Classified(Event):
    stored_as = "Classified"
    items: tuple[str, ...]
    word: str
    note: str = ""
    agent: str

    def apply(self, state: State) -> None:
        state.claims.classified |= dict.fromkeys(self.items, self.word)
        state.claims.notes |= dict.fromkeys(self.items if self.note else (), self.note)


@attrs.frozen(kw_only=True)
class Leased(Event):
    """Active leases, new or changed."""

    stored_as = "Leased"
    leases: tuple[Lease, ...]

    def apply(self, state: State) -> None:
        for lease in self.leases:
            state.claims.leases[lease.id] = lease
            state.claims.live[lease.item] = lease.id


@attrs.frozen(kw_only=True)
class LeaseEnded(Event):
    stored_as = "LeaseEnded"
    item: str
    status: str
    note: str = ""

    def apply(self, state: State) -> None:
        state.claims.end(self.item, self.status)
        if self.note:
            state.claims.notes[self.item] = self.note


@attrs.frozen(kw_only=True)
class ProfileSaved(Event):
    stored_as = "ProfileSaved"
    profile: Profile
    agent: str

    def apply(self, state: State) -> None:
        state.claims.profiles[self.profile.name] = self.profile


@attrs.frozen(kw_only=True)
class ReplyCited(Event):
    """Somebody pointed at a reply, and the forge had it. The gate still looks for itself."""

    stored_as = "ReplyCited"
    item: str
    url: str
    agent: str


@attrs.frozen(kw_only=True)
class Orchestrated(Event):
    stored_as = "Orchestrated"
    run: Orchestration

    def apply(self, state: State) -> None:
        state.claims.orchestration = self.run
