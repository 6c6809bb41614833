"""The items of one pull request, by id and by alias."""

from collections.abc import Iterator
from functools import cached_property

import attrs

from gh_address_cr.ledger.state import State
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item
from gh_address_cr.model.names import Target
from gh_address_cr.policy.suggest import command
from gh_address_cr.support.errors import Failure, FailureKind, bad_input


@attrs.frozen(slots=False)
class View:
    """The items, as one read of the forge and the ledger show them."""

    snapshot: Snapshot
    state: State  # What the ledger holds.
    items: tuple[Item, ...]
    folded: int = 0  # Postings that ask for nothing, and are only counted.
    is_fresh: bool = True  # If not, the snapshot is an earlier command's, and the head may have moved.

    @property
    def target(self) -> Target:
        return self.snapshot.change.target

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know besides the items."""
        return (*self.snapshot.notes, *(self._outdated_runs() if self.is_fresh else ()))

    def _outdated_runs(self) -> Iterator[str]:
        for source, run in self.state.runs.items():
            if source not in self.state.awaited and run.head and run.head != self.snapshot.change.head:
                yield f"{source} last ran on older code, at {run.head[:7]}."
        for source, awaited in self.state.awaited.items():
            waiting = f" What it no longer reports ({len(awaited.items)}) stays open until that code is pushed."
            yield f"{source} last ran on code that is not at the head.{waiting if awaited.items else ''}"

    @cached_property
    def by_id(self) -> dict[str, Item]:
        return {item.id: item for item in self.items}

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {alias: item for item, alias in self.state.aliases.items()}

    def id_of(self, name: str) -> str:
        """The id that an alias or an id stands for. The item may have been deleted since it was shown."""
        if found := name if name in self.by_id or name in self.state.aliases else self._ids.get(name.upper()):
            return found
        listing = command(self.target, "address", "--human")
        if ":" in name:
            raise Failure(
                "ITEM_NOT_FOUND",
                f"{self.target} has no item {name}.",
                kind=FailureKind.NOT_ACCEPTED,
                waiting_on="work_item",
                command=listing,
            )
        failure = bad_input("THREAD_ALIAS_NOT_FOUND", f"{name} has not been shown here, so it could name any item.")
        raise failure.but(command=listing)

    def item(self, name: str) -> Item:
        """The item with that alias or id, or a failure."""
        if found := self.by_id.get(self.id_of(name)):
            return found
        raise Failure(
            "ITEM_NOT_FOUND",
            f"{name} is gone from the forge, and needs no answer.",
            kind=FailureKind.NOT_ACCEPTED,
            waiting_on="work_item",
        )
