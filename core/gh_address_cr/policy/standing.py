"""Says where each item stands. The forge shows what is public; the ledger adds what was decided, and on what."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import attrs

from gh_address_cr.ledger.state import State
from gh_address_cr.model.decisions import Answer
from gh_address_cr.model.forge import Comment, Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.markers import Marker, find_markers
from gh_address_cr.policy.reruns import is_rerun_of
from gh_address_cr.policy.stacks import binding_moved
from gh_address_cr.policy.unread import mark_unread

Response = tuple[Comment, Marker | None]


def judge(items: Iterable[Item], snapshot: Snapshot, state: State) -> tuple[Item, ...]:
    off_threads: dict[str, list[Response]] = defaultdict(list)
    # Some forges turn a comment into a thread once somebody replies to it. What it answered stays answered.
    replied_to = (thread.comments[0] for thread in snapshot.threads if not thread.path)
    postings = (*(review.comment for review in snapshot.reviews), *snapshot.comments, *replied_to)
    for comment in sorted(postings, key=lambda c: c.created_at):
        if _speaks_for_the_change(comment, snapshot):
            for marker in find_markers(comment.body):
                off_threads[marker.item].append((comment, marker))
    judged = []
    for item in items:
        answer = state.answer(item.id)
        if item.traits.blocks_until == "gone":
            judged.append(_judge_obstacle(attrs.evolve(item, alias=state.aliases.get(item.id)), answer))
        elif item.finding and not item.thread:
            judged.append(_judge_local(item, answer) if answer else item)
        else:
            responses = _in_thread(item, snapshot) if item.thread else off_threads.get(item.token, [])
            judged.append(_judge(item, answer, responses, snapshot, state))
    return tuple(mark_unread(item, snapshot, state) for item in judged)


def is_public(item: Item) -> bool:
    """Whether the forge shows the reply of the ledger's answer."""
    return item.answer is not None and has_reply(item, item.answer.decision.marker.key, item.answer.decision.covers)


def has_reply(item: Item, key: str, covers: Collection[str]) -> bool:
    """Whether the forge shows a reply with this key. One among the covered comments belongs to an earlier round."""
    if not item.thread:
        return item.marker is not None and item.marker.key == key
    signed = (comment for comment in item.comments if comment.markers and comment.id not in covers)
    return any(marker.key == key for comment in signed for marker in comment.markers)


def _judge_obstacle(item: Item, answer: Answer | None) -> Item:
    """Only the failure of a check that is not required can be acked."""
    if answer and is_rerun_of(answer, item):
        return attrs.evolve(item, answer=answer, standing=Standing.FAILING if answer.finished else Standing.READY)
    if answer and item.advisory and answer.decision.covers == item.coverage:
        return attrs.evolve(item, answer=answer, standing=Standing.SETTLED)
    return attrs.evolve(item, standing=Standing.FAILING)


def _judge_local(item: Item, answer: Answer) -> Item:
    """Nobody awaits a reply, so only an issue can be left to publish."""
    return attrs.evolve(item, answer=answer, standing=Standing.READY if answer.decision.issue else Standing.SETTLED)


def _judge(item: Item, answer: Answer | None, responses: Sequence[Response], snapshot: Snapshot, state: State) -> Item:
    if answer and not item.thread and _is_reworded(item, answer):
        answer, responses = None, ()  # The replies on the forge are to the old words too.
    replies = [comment for comment, marker in responses if not marker or marker.kind == "answer"]
    markers = [marker for _, marker in responses if marker]
    if answer and not item.thread and item.comments[0].id not in answer.decision.covers:
        answer = None  # A bot has put another finding in this place.
    finished = answer is not None and answer.finished and answer.decision.word != "ask"
    undone = not answer and bool(markers) and state.undone.get(item.id) == markers[-1].name
    item = attrs.evolve(
        item,
        undone=undone,
        alias=state.aliases.get(item.id),
        answer=answer,
        reply=replies[-1] if replies else None,
        marker=markers[-1] if markers else None,
        reopened=undone
        or (finished and item.awaits_resolving(snapshot))
        or (not answer and item.id in state.recurring),
    )
    if standing := _by_ledger(item, snapshot):
        return attrs.evolve(item, standing=standing)
    if item.thread:
        return _thread_by_forge(item, responses, snapshot)
    if item.marker:
        return attrs.evolve(item, standing=Standing.ASKED if item.marker.kind == "ask" else Standing.SETTLED)
    return item


def _is_reworded(item: Item, answer: Answer) -> bool:
    """Whether other words have been edited into a comment since our answer to it went out."""
    covers, comment = answer.decision.covers, item.comments[0]
    return bool(answer.posted_at or answer.finished) and comment.id in covers and bool(item.beyond(covers))


def _by_ledger(item: Item, snapshot: Snapshot) -> Standing | None:
    """None leaves it to what the forge shows."""
    answer = item.answer
    if answer is None:
        return Standing.OPEN if item.reopened else None
    word, public = answer.decision.word, is_public(item)
    if word == "ask" and (public or answer.posted_at):
        if not item.reply and _withdrawn(item):
            return None
        return Standing.OPEN if item.unseen else Standing.ASKED
    if item.unseen or item.reopened:
        return Standing.OPEN
    if word == "ack" and item.awaits_resolving(snapshot):
        return Standing.OPEN  # It never writes, so it cannot resolve.
    if public or (word == "ack" and (item.reply or not item.thread)):
        return Standing.READY if item.awaits_resolving(snapshot) else Standing.SETTLED
    if word == "ack" or answer.posted_at:
        return None  # A receipt is no proof: the reply may have been deleted since.
    return Standing.OPEN if binding_moved(answer.decision, snapshot) else Standing.READY


def _thread_by_forge(item: Item, responses: Sequence[Response], snapshot: Snapshot) -> Item:
    assert item.thread
    ours = [comment for comment, marker in responses if marker] or [comment for comment, _ in responses]
    since = item.comments[item.comments.index(ours[-1]) + 1 :] if ours else ()
    followed_up = any(not comment.markers for comment in since)
    last_word = item.marker.kind if item.marker and not followed_up else None
    if not item.thread.resolved:
        settled = last_word == "answer" and not item.awaits_resolving(snapshot)
        standing = Standing.SETTLED if settled else Standing.ASKED if last_word == "ask" else Standing.OPEN
        return attrs.evolve(item, standing=standing)
    if not item.reply:
        return attrs.evolve(item, standing=Standing.SETTLED if _withdrawn(item) else Standing.UNANSWERED)
    # With no ledger we cannot tell an objection from a "thanks" that was acknowledged elsewhere.
    return attrs.evolve(item, advisory=True) if followed_up else attrs.evolve(item, standing=Standing.SETTLED)


def _withdrawn(item: Item) -> bool:
    """Whether the thread's own reviewer resolved it. A finding has no such reviewer."""
    thread = item.thread
    by_its_author = thread and thread.resolved and item.author and thread.resolved_by == item.author
    return bool(by_its_author) and not item.finding and not _opens_with_a_finding(item)


def _opens_with_a_finding(item: Item) -> bool:
    """Whether the tool began the thread, under any login. To other logins, such a finding is a plain thread."""
    first = item.comments[0]
    opens = item.thread is not None and first.id == item.thread.comments[0].id
    return opens and any(marker.kind == "finding" for marker in find_markers(first.body))


def _in_thread(item: Item, snapshot: Snapshot) -> list[Response]:
    """The published replies that count: ours, the change's author's and those of whoever resolved the thread."""
    assert item.thread
    responses: list[Response] = []
    for comment in item.comments[1:]:
        if _speaks_for_the_change(comment, snapshot) or (comment.author and comment.author == item.thread.resolved_by):
            markers = find_markers(comment.body)
            about_it = [marker for marker in markers if marker.kind != "finding" and _is_about(marker, item)]
            if about_it or not markers:
                responses.append((comment, about_it[-1] if about_it else None))
    return responses


def _is_about(marker: Marker, item: Item) -> bool:
    return marker.item == item.token or ("" in (marker.item, item.token) and _opens_with_a_finding(item))


def _speaks_for_the_change(comment: Comment, snapshot: Snapshot) -> bool:
    return comment.mine or (comment.author is not None and comment.author == snapshot.change.author)
