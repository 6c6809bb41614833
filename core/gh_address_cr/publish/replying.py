"""Sends replies, and then resolves their threads."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs

from gh_address_cr.answer.evidence import EvidenceCheck, WrongEvidence
from gh_address_cr.ledger.events import Decided, Dropped, Finished, Posted
from gh_address_cr.ledger.state import Event, now
from gh_address_cr.model.decisions import WORDS, Decision
from gh_address_cr.model.forge import Comment, Draft, Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.markers import find_markers, without_markers
from gh_address_cr.model.outgoing import Receipt, Replies, Reply, Write
from gh_address_cr.plugins.sinks import SendsReplies
from gh_address_cr.policy.standing import is_public
from gh_address_cr.publish.outbox import Held
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure, FailureKind


class ReplyErrand:
    def __init__(
        self,
        session: Session,
        planner: SendsReplies,
        only: Callable[[Item, View], bool] = lambda item, view: True,
        repeated: Sequence[str] = (),
    ) -> None:
        self.published: dict[str, None] = {}
        self.held: dict[str, Held] = {}
        self.sent: dict[str, Reply] = {}
        self.receipts: Sequence[Receipt] = ()  # Those since the last read.
        self._session = session
        self._planner = planner
        self._only = only
        self._repeated = set(repeated)
        self._by_key: dict[str, Item] = {}
        self._by_thread: dict[str, list[Item]] = {}

    @property
    def answering(self) -> set[str]:
        """Ids of the items that the latest plan settles."""
        items = (*self._by_key.values(), *(item for items in self._by_thread.values() for item in items))
        return {item.id for item in items if item.answer and item.answer.decision.word != "ask"}

    def plan(self, view: View, *, after_review: bool = False) -> tuple[Sequence[Write], Sequence[str]]:
        """*after_review*, no draft of ours will be left: the review's own plan deals with it."""
        if adopted := tuple(_left_in_drafts(view)):
            self._session.ledger.record(Decided(decisions=adopted))
            view = self._session.view()
        self._by_key, self._by_thread = {}, {}
        check = EvidenceCheck(self._session, view)
        events = [event for item in view.items if item.answer for event in self._sort(item, view, check)]
        self._session.ledger.record(*events, *_deleted(view))
        replies = tuple(map(_reply, self._by_key.values()))
        self.sent, self.receipts = {reply.marker.key: reply for reply in replies}, ()
        snapshot = attrs.evolve(view.snapshot, drafts=_foreign_drafts(view.snapshot)) if after_review else view.snapshot
        batch = Replies(snapshot=snapshot, replies=replies, resolve=tuple(self._by_thread))
        has_work = replies or batch.resolve or any(draft.ours for draft in snapshot.drafts)
        return self._planner.plan_replies(batch) if has_work else (), tuple(self._by_key)

    def settle(self, receipts: Sequence[Receipt]) -> None:
        self.receipts = receipts
        events: list[Event] = []
        for receipt in receipts:
            item = self._by_key.get(receipt.key)
            if receipt.kind == "posted" and item:
                events.append(Posted(item=item.id, url=receipt.detail))
                if not item.thread or item not in self._by_thread.get(item.thread.id, ()):
                    events.append(self._finish(item))
            elif receipt.kind == "resolved":
                events += map(self._finish, self._by_thread.get(receipt.key, ()))
            elif receipt.kind == "refused":
                for refused in [item] if item else self._by_thread.get(receipt.key, ()):
                    events.append(self._drop(Held(refused, "REPLY_REFUSED", receipt.detail)))
        self._session.ledger.record(*events)

    def _sort(self, item: Item, view: View, check: EvidenceCheck) -> Iterator[Event]:
        """Queue what *item* still needs, and yield what the forge shows that the ledger lacks."""
        assert item.answer
        answer, decision = item.answer, item.answer.decision
        if not item.comments or not self._only(item, view) or (answer.finished and item.id not in self._repeated):
            return
        public = is_public(item)
        if public and not answer.posted_at:
            yield Posted(item=item.id, url=item.reply.url if item.reply else "")
        posted = public or answer.posted_at is not None
        if item.unseen:
            why = "It has a new or edited comment: read it, and write an answer that covers it."
            yield self._drop(Held(item, "NEW_COMMENT", why, is_reopened=True))
            if posted and not answer.finished:
                yield Finished(item=item.id)
        elif answer.finished:
            return
        elif item.standing is Standing.OPEN and (posted or decision.word == "ack"):
            why = "The forge does not show its reply. Publish again in a minute; if it was deleted, answer again."
            self.held[item.id] = Held(item, "REPLY_MISSING", why)
        elif item.standing is Standing.OPEN:
            why = "The stack moved after the fix was validated."
            yield self._drop(Held(item, "STALE_REQUEST_CONTEXT", why, "stack_refresh"))
        elif item.standing is not Standing.READY:
            yield self._finish(item)
        elif decision.issue and not posted:
            self.held[item.id] = Held(item, "ISSUE_NOT_FILED", "Its issue is not filed. Publish to the forge itself.")
        elif posted or self._holds(item, decision, check):
            if not posted and decision.word != "ack":
                self._by_key[decision.marker.key] = item
            if item.thread and item.awaits_resolving(view.snapshot) and decision.word != "ask":
                self._by_thread.setdefault(item.thread.id, []).append(item)

    def _holds(self, item: Item, decision: Decision, check: EvidenceCheck) -> bool:
        try:
            if decision.evidence:
                check.check(item, decision.evidence)
        except Failure as failure:
            if failure.kind not in (FailureKind.NOT_ACCEPTED, FailureKind.STACK):
                raise
            self.held[item.id] = Held(item, failure.code, str(failure), failure.waiting_on or "agent_fix")
            if isinstance(failure, WrongEvidence):
                self._session.ledger.record(Dropped(item=item.id, reason=failure.code))
            return False
        return True

    def _drop(self, held: Held) -> Event:
        self.held[held.item.id] = held
        return Dropped(item=held.item.id, reason=held.code)

    def _finish(self, item: Item) -> Event:
        self.published[item.id] = None
        self.held.pop(item.id, None)  # An earlier, lagging read may have hidden its reply.
        return Finished(item=item.id)


def _reply(item: Item) -> Reply:
    assert item.answer
    decision = item.answer.decision
    thread_id = item.thread.id if item.thread else None
    return Reply(text=decision.reply, marker=decision.marker, thread_id=thread_id, is_private=item.is_private)


def _left_in_drafts(view: View) -> Iterator[Decision]:
    """Answers that only a draft of ours knows, because the machine that began it is gone."""
    on_thread = {(item.thread.id, item.token): item for item in view.items if item.thread}
    off_thread = {item.token: item for item in view.items if item.comments and not item.thread}
    for draft in filter(lambda draft: draft.ours, view.snapshot.drafts):
        rest = draft.body.replace("\r\n", "\n")
        found = []
        for marker in find_markers(rest):
            text, _, rest = rest.partition(marker.render())
            found.append((off_thread.get(marker.item), marker, text))
        for comment in filter(lambda comment: not comment.superseded, draft.comments):
            marker = find_markers(comment.body)[-1]
            found.append((on_thread.get((comment.thread_id, marker.item)), marker, comment.body))
        for item, marker, text in found:
            word = "ask" if marker.kind == "ask" else marker.decision
            known = item and (item.id in view.state.unpublished or marker.key in view.state.queued)
            if item and not known and word in WORDS:
                reply = without_markers(text).strip()
                yield Decision(item=item.id, word=word, reply=reply, marker=marker, covers=item.coverage)


def _deleted(view: View) -> Iterator[Event]:
    return (
        Dropped(item=item, reason="ITEM_DELETED") for item in list(view.state.unpublished) if item not in view.by_id
    )


def _foreign_drafts(snapshot: Snapshot) -> tuple[Draft, ...]:
    return tuple(draft for draft in snapshot.drafts if not draft.ours)


def as_written(snapshot: Snapshot, receipts: Sequence[Receipt], sent: Mapping[str, Reply]) -> Snapshot:
    """The snapshot with our writes applied, which saves a read. The gate makes its own."""
    added: dict[str | None, list[Comment]] = defaultdict(list)
    for receipt in receipts:
        if receipt.kind == "posted" and (reply := sent.get(receipt.key)):
            body, name = reply.marker.sign(reply.text), f"sent:{receipt.key}"
            added[reply.thread_id].append(
                Comment(id=name, author=snapshot.viewer, body=body, mine=True, url=receipt.detail, created_at=now())
            )
    resolved = {receipt.key for receipt in receipts if receipt.kind == "resolved"}
    return attrs.evolve(
        snapshot,
        threads=tuple(
            attrs.evolve(t, comments=(*t.comments, *added.get(t.id, ())), resolved=t.resolved or t.id in resolved)
            for t in snapshot.threads
        ),
        comments=(*snapshot.comments, *added.get(None, ())),
        drafts=_foreign_drafts(snapshot),
    )
