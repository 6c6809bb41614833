"""Which items a listing is asked for, and the order in which they get its room."""

import posixpath
from collections.abc import Iterable, Sequence

import attrs

from gh_address_cr.ledger.state import State
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.policy.next_step import by_urgency
from gh_address_cr.support.errors import bad_input


@attrs.frozen(kw_only=True)
class Selection:
    """By default, the unsettled items, as many as there is room for."""

    items: Sequence[str] = ()  # Aliases or ids. These are shown in full, settled or not.
    new: bool = False  # Only what no listing has shown as it now is.
    authors: Sequence[str] = ()  # Only what these logins wrote in.
    paths: Sequence[str] = ()  # Files or folders, from the repository's root.
    start: str | None = None  # The item at which an earlier listing left off.
    limit: int | None = None  # A number of items, in place of the bound on size. 0 is all.
    settled: bool = False  # Settled threads too.
    lean: bool = False  # Leave out the texts.
    ignore_checks: bool = False

    def __attrs_post_init__(self) -> None:
        if self.limit is not None and self.limit < 0:
            raise bad_input("INVALID_ARGUMENTS", f"The limit is {self.limit}.", "Give a number of items, or 0 for all.")

    @property
    def is_whole(self) -> bool:
        """Whether no item may be cut short."""
        return bool(self.items) or self.settled or self.lean or self.limit == 0

    @property
    def is_bounded(self) -> bool:
        return self.limit is None and not self.is_whole

    def admits(self, item: Item, state: State) -> bool:
        """Whether *item* passes the filters `new`, `authors` and `paths`."""
        return (
            (not self.new or is_new(item, state))
            and (not self.authors or not _logins(self.authors).isdisjoint(_writers(item)))
            and (not self.paths or any(_is_within(item.path, path) for path in self.paths))
        )


def is_new(item: Item, state: State) -> bool:
    """Whether no listing has shown it as it now is."""
    return item.id not in state.aliases or item.coverage != state.shown.get(item.id, ())


def lasting_order(item: Item) -> tuple[bool, bool, tuple[int, float]]:
    """What needs work comes first. Showing an item does not move it, so a later listing can go on from any."""
    needs_work = item.unaccounted or not (item.advisory or item.standing is Standing.UNREAD)
    return item.standing is Standing.SETTLED, not needs_work, by_urgency(item)


def blocking_first(items: Iterable[Item]) -> list[Item]:
    """*items* are in their lasting order, which has unread words among the advisory ones."""
    return sorted(items, key=lambda item: not (item.blocks or item.unaccounted))


def _writers(item: Item) -> set[str]:
    source = item.finding.source if item.finding else None
    return _logins((item.author, source, *(each.author for each in item.comments)))


def _logins(names: Iterable[str | None]) -> set[str]:
    return {name.strip().casefold().lstrip("@~").removesuffix("[bot]") for name in names if name}


def _is_within(path: str, given: str) -> bool:
    place = posixpath.normpath(given.replace("\\", "/"))
    return bool(path) and (place in (".", path) or path.startswith(f"{place}/"))
