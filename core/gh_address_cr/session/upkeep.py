"""What each read of the forge settles in the ledger: whether fixes still stand, and whether a run's code has come."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import attrs

from gh_address_cr.ledger.events import Arrived, Decided, Dropped, Sighted, Undone
from gh_address_cr.ledger.ledger import Ledger
from gh_address_cr.ledger.state import Awaited, Event, State
from gh_address_cr.model.decisions import FIXES
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.markers import Marker
lazy from gh_address_cr.policy.closing import closing, content_digest, is_untouched
lazy from gh_address_cr.session.comparing import Comparer


@attrs.frozen
class _Standing:
    """The fixes that were found to stand at one head, so that each is compared once."""

    head: str
    fixes: set[str]


@attrs.frozen
class _LastRead:
    head: str


class Upkeep:
    """It reads no code unless the head has moved since a fix or a run."""

    def __init__(
        self, ledger: Ledger, snapshot: Snapshot, items: Sequence[Item], comparer: Callable[[], Comparer]
    ) -> None:
        self._ledger = ledger
        self._snapshot = snapshot
        self._head = snapshot.change.head
        self._items = items
        self._comparer = comparer
        self._not_compared: list[str] = []

    def events(self) -> list[Event]:
        state = self._ledger.state
        events = [event for source, run in state.awaited.items() for event in self._awaited(source, run, state)]
        if self._snapshot.change.state == "open":  # Once it is merged, it has no diff of its own.
            events += (*self._sighted(state), *self._undone(state), *self._returned(state))
        return events

    def notes(self) -> Iterator[str]:
        """Ask once the events are recorded."""
        if names := self._not_compared:
            more = f" and {len(names) - 5} more" if len(names) > 5 else ""
            yield f"The fix of {', '.join(names[:5])}{more} stands, but was not compared: its commits cannot be read."

    def _sighted(self, state: State) -> Iterator[Event]:
        """A conversation comment names no head, and after a force push a review may name the new one."""
        new = (i for i in self._items if i.comments and not i.thread and i.id not in state.first_seen)
        last = self._ledger.kept("last_read", _LastRead)
        if last != _LastRead(self._head):
            self._ledger.keep("last_read", _LastRead(self._head))
        if heads := {item.id: item.commit or self._head for item in new}:
            yield Sighted(heads=heads, head_before=last.head if last else None)

    def _undone(self, state: State) -> Iterator[Event]:
        fixes = [
            (i, fix) for i in self._items if (fix := _published_fix(i)) and not self._head.startswith(fix.fixed_at)
        ]
        if not fixes:
            return
        kept = self._ledger.kept("fixes", _Standing)
        standing, undone = set(kept.fixes if kept and kept.head == self._head else ()), {}
        for item, fix in (due := [(item, fix) for item, fix in fixes if fix.name not in standing]):
            match self._stands(item, fix, fix.since or item.commit or state.first_seen.get(item.id)):
                case True:
                    standing.add(fix.name)
                case False:
                    undone[item.id] = (item.marker or fix).name
                case None:
                    self._not_compared.append(item.name)
        if due:
            self._ledger.keep("fixes", _Standing(self._head, standing))
        if undone:
            yield Undone(fixes=undone)

    def _stands(self, item: Item, fix: Marker, then: str | None) -> bool | None:
        """False if the files that the fix touched are as they were at the comment, and None if nothing can tell."""
        comparer = self._comparer()
        if not then or not (now := comparer.between(then, self._head)):
            return None
        if not (fixed := comparer.between(then, fix.fixed_at)):
            return None if now.paths else False
        touched = fixed.paths & {item.path} or fixed.paths & _cited_paths(item, fix, comparer) or fixed.paths
        if not touched or touched & now.paths:  # A fix on a lower layer touches nothing here.
            return True
        return now.base_moved and comparer.alike(fix.fixed_at, self._head, touched) == touched  # It is in the base.

    def _returned(self, state: State) -> Iterator[Event]:
        """Findings that a run has closed, and whose file a later push has put back as it was when they were made."""
        older = {source: run.head for source, run in state.runs.items() if run.head and run.head != self._head}
        if not older or self._ledger.kept("closings", _LastRead) == _LastRead(self._head):
            return
        closed: dict[tuple[str, str], list[Item]] = defaultdict(list)
        for item in self._items:
            is_closed = item.answer and item.answer.decision.automatic and item.path
            if is_closed and item.finding and item.commit and item.finding.source in older:
                closed[item.commit, older[item.finding.source]].append(item)
        undone: dict[str, str] = {}
        for (reported, clean), items in closed.items():
            comparer = self._comparer()
            back = comparer.alike(reported, self._head, frozenset(item.path for item in items))
            back -= comparer.alike(reported, clean, frozenset(back))  # Then something else had closed it.
            undone |= {i.id: i.answer.decision.marker.name for i in items if i.answer and i.path in back}
        if undone:
            yield Undone(fixes=undone)
        else:
            self._ledger.keep("closings", _LastRead(self._head))

    def _awaited(self, source: str, awaited: Awaited, state: State) -> Iterator[Event]:
        if not self._has_come(awaited):
            yield from (Dropped(item=name, reason="NOT_AT_HEAD") for name in state.closed_early(awaited))
            return
        gone = set(awaited.items)
        if due := tuple(closing(i, self._head) for i in self._items if i.id in gone and is_untouched(i, state)):
            yield Decided(decisions=due)
        is_pushed = awaited.commit in self._snapshot.commits
        yield Arrived(source=source, head=(is_pushed and awaited.commit) or self._head)

    def _has_come(self, awaited: Awaited) -> bool:
        if awaited.commit in self._snapshot.commits:
            return True
        files = self._comparer().files(self._head, frozenset(awaited.files))
        return files is not None and all(content_digest(files.get(p)) == want for p, want in awaited.files.items())


def _published_fix(item: Item) -> Marker | None:
    """The marker of the fix that has settled *item*. A producer's rerun cites no commit, and is left out."""
    if item.standing is not Standing.SETTLED and not (item.advisory and item.thread):
        return None
    decision = item.answer.decision if item.answer and item.answer.decision.word != "ack" else None
    marker = decision.marker if decision else item.marker
    return marker if marker and marker.decision in FIXES and marker.commit and not item.undone else None


def _cited_paths(item: Item, fix: Marker, comparer: Comparer) -> set[str]:
    if item.answer and item.answer.decision.evidence:
        return set(item.answer.decision.evidence.files)
    return {path for commit in comparer.commits([fix.commit]) for path in commit.paths}
