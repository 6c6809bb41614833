"""Turns replies and reviews into exact writes, with no I/O.

A plan is a list of these, in which a `reply` and a `submit_review` belong to the draft before them:

    delete_review    review_id                  our own draft, which holds something that must not go out
    open_review      body [commit threads]      a new draft
    continue_review  review_id comments body    our own draft, which already holds so many comments
    reply            thread_id key body
    submit_review    event
    comment          key body                   in the conversation, at once
    resolve          thread_id
    issue            key title body
    request_review   login
    rerun            key run_id attempt         the run's failed jobs, as that attempt
    refuse           key reason                 nothing is sent
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gh_address_cr.api import Anchors, Draft, Failure, Marker, NewIssue, OutgoingReview, Replies, Reply, Snapshot, Write
from gh_address_cr_sinks.github import comments
from gh_address_cr_sinks.github.comments import COMPOSER

BARE_BODY = Marker("answer").render()  # It shows nothing, and marks the draft as ours.

SUBMIT = Write("submit_review", {"event": "COMMENT"})


def replies(batch: Replies) -> Iterator[Write]:
    fitting = []
    left_open = set()
    for reply in batch.replies:
        if not COMPOSER.fits(body := COMPOSER.reply(reply)):
            reason = f"The reply has {len(body):,} characters, and GitHub takes at most {COMPOSER.body_limit:,}."
            yield Write("refuse", {"key": reply.marker.key, "reason": reason})
            left_open.add(reply.thread_id)
        elif reply.as_comment and not reply.thread_id:
            yield Write("comment", {"key": reply.marker.key, "body": body})
        else:
            fitting.append(reply)
    if fitting:
        yield from _reply_review(fitting, _own_draft(batch.snapshot))
    else:
        yield from (_delete(draft) for draft in batch.snapshot.drafts if draft.ours)
    yield from (Write("resolve", {"thread_id": thread}) for thread in batch.resolve if thread not in left_open)


def review(outgoing: OutgoingReview) -> Iterator[Write]:
    snapshot = outgoing.snapshot
    words = (outgoing.verdict and f"Verdict: **{outgoing.verdict}**", outgoing.summary)
    summary = "" if outgoing.marker.key in snapshot.posted_markers() else "\n\n".join(filter(None, words))
    if not (outgoing.findings or summary):
        return
    layout = COMPOSER.lay_out(outgoing.findings, Anchors(outgoing.diff).lines)
    threads = [comments.inline(finding, lines) for finding, lines in layout.inline]
    first, *rest = COMPOSER.bodies(outgoing, summary, layout.listed)
    draft = _own_draft(snapshot)
    if draft and _holds_just(draft, first, threads):
        yield _continue(draft, first)
    else:
        yield from [_delete(draft)] if draft else []
        yield Write("open_review", {"body": first, "commit": snapshot.change.head, "threads": threads})
    yield SUBMIT
    yield from plain_reviews(rest)


def issue(new: NewIssue) -> Write:
    return Write("issue", {"key": new.marker.key, "title": new.title, "body": COMPOSER.signed(new.marker, new.text)})


def join(review: Sequence[Write], replies: Sequence[Write]) -> list[Write]:
    """Put a few replies into the review's own draft. Many keep theirs, which a rerun can continue."""
    in_threads = [write for write in replies if write.kind == "reply"]
    if replies[0] != Write("open_review", {"body": BARE_BODY}) or len(in_threads) > COMPOSER.most_inline:
        return [*review, *replies]
    submit = review.index(SUBMIT)
    return [*review[:submit], *in_threads, *review[submit:], *replies[replies.index(SUBMIT) + 1 :]]


def plain_reviews(bodies: Iterable[str]) -> Iterator[Write]:
    for body in bodies:
        yield from (Write("open_review", {"body": body}), SUBMIT)


def _reply_review(batch: Sequence[Reply], draft: Draft | None) -> Iterator[Write]:
    first, *rest = COMPOSER.pack(COMPOSER.reply(reply) for reply in batch if not reply.thread_id) or [BARE_BODY]
    unsent = {(reply.thread_id, _lines(COMPOSER.reply(reply))): reply for reply in batch if reply.thread_id}
    held = [(comment.thread_id, _lines(comment.body)) for comment in draft.comments] if draft else []
    is_wanted = len(set(held)) == len(held) and unsent.keys() >= set(held)
    if draft and is_wanted and not any(comment.superseded for comment in draft.comments):
        yield _continue(draft, first)
        for place in held:
            del unsent[place]
    else:
        yield from [_delete(draft)] if draft else []
        yield Write("open_review", {"body": first})
    for reply in unsent.values():
        yield Write("reply", {"thread_id": reply.thread_id, "key": reply.marker.key, "body": COMPOSER.reply(reply)})
    yield SUBMIT
    yield from plain_reviews(rest)


def _holds_just(draft: Draft, body: str, threads: Sequence[Mapping[str, Any]]) -> bool:
    held, wanted = (_lines(comment.body) for comment in draft.comments), (_lines(thread["body"]) for thread in threads)
    return _lines(draft.body) == _lines(body) and sorted(held) == sorted(wanted)


def _own_draft(snapshot: Snapshot) -> Draft | None:
    if not all(draft.ours for draft in snapshot.drafts):
        raise Failure(
            "PUBLISH_FOREIGN_DRAFT",
            f"{snapshot.viewer} has a pending review on {snapshot.change.target} that this tool did not write."
            " Anything that we posted would join it.",
            f"Submit or discard it at {snapshot.change.target.url}/files, and run the command again.",
            waiting_on="pending_review",
        )
    return next(iter(snapshot.drafts), None)


def _lines(body: str) -> tuple[str, ...]:
    """*body* without what GitHub may change in it."""
    return tuple(line.rstrip() for line in body.strip().splitlines())


def _continue(draft: Draft, body: str) -> Write:
    return Write("continue_review", {"review_id": draft.id, "comments": len(draft.comments), "body": body})


def _delete(draft: Draft) -> Write:
    return Write("delete_review", {"review_id": draft.id})
