"""Writes to a Launchpad merge proposal. Each write is one `createComment`, which Launchpad applies whole."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gh_address_cr.api import (
    Failure,
    FailureKind,
    OutgoingReview,
    PlainComposer,
    Provider,
    Receipt,
    Replies,
    Snapshot,
    Write,
    find_markers,
    guards_writes,
    visible,
)
from gh_address_cr_launchpad.failures import INCOMPLETE
from gh_address_cr_launchpad.numbering import Anchors, Place, split_thread_id
from gh_address_cr_launchpad.provider import LaunchpadProvider
lazy from gh_address_cr_launchpad.proposals import is_pruned

_OPERATION = "createComment"
_VOTES = {"approve": "Approve", "needs-work": "Needs Fixing", "abstain": "Abstain"}

# The texts for each line of one diff.
Inline = dict[str, list[str]]


class _LaunchpadComposer(PlainComposer):
    def inert(self, text: str) -> str:
        return visible(text)


_COMPOSER = _LaunchpadComposer()


class LaunchpadSink:
    name = "launchpad"
    provider: str | None = "launchpad"

    def plan_replies(self, batch: Replies) -> Sequence[Write]:
        """One comment for each diff. Replies with no thread ride on the last."""
        by_diff: dict[int, Inline] = {}
        loose = []
        for reply in batch.replies:
            text = _COMPOSER.reply(reply)
            if reply.thread_id:
                diff_id, key = split_thread_id(reply.thread_id)
                by_diff.setdefault(diff_id, {}).setdefault(key, []).append(text)
            else:
                loose.append(text)
        comments = [_inline(batch.snapshot, diff_id, by_diff[diff_id]) for diff_id in sorted(by_diff)]
        if loose:
            comments[-1:] = [{"content": _joined(loose)} | (comments[-1] if comments else {})]
        return [Write(_OPERATION, {"content": ""} | comment) for comment in comments]

    def plan_review(self, review: OutgoingReview) -> Sequence[Write]:
        layout = _COMPOSER.lay_out(review.findings, Anchors(review.diff.text).of)
        inline: Inline = {}
        for finding, place in layout.inline:
            inline.setdefault(str(place.key), []).append(_COMPOSER.inline(finding, _lines(place)))
        [content] = _COMPOSER.bodies(review, _summary(review, len(layout.listed)), layout.listed)
        comment: dict[str, Any] = {"content": content}
        if vote := _vote(review):
            comment["vote"] = vote
        if inline:
            comment |= _inline(review.snapshot, int(review.diff.id), inline)
        return [Write(_OPERATION, comment)]

    @guards_writes(INCOMPLETE)
    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        assert isinstance(provider, LaunchpadProvider)
        client, target = provider.client, snapshot.change.target
        for write in writes:
            try:
                link = client.write(client.instance.api_url(target), write.kind, write.payload)
            except Failure as failure:
                diff_id = write.payload.get("previewdiff_id")
                if failure.kind is FailureKind.REFUSED and diff_id and is_pruned(client, target, diff_id):
                    raise _pruned(failure, diff_id) from failure
                raise
            url = f"{target.url}/comments/{link.rpartition('/')[2]}"
            texts = (write.payload["content"], *write.payload.get("inline_comments", {}).values())
            yield from (
                Receipt("posted", marker.key, url) for text in texts for marker in find_markers(text) if marker.key
            )


def _inline(snapshot: Snapshot, diff_id: int, texts: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    if any(draft.id == str(diff_id) for draft in snapshot.drafts):
        raise Failure(
            "UNSENT_DRAFTS",
            f"{snapshot.viewer} has unsent draft comments on preview diff {diff_id}, and posting would discard them.",
            f"Send or delete the drafts at {snapshot.change.target.url}, then run the command again.",
            waiting_on="pending_review",
        )
    return {"previewdiff_id": diff_id, "inline_comments": {key: _joined(each) for key, each in texts.items()}}


def _pruned(failure: Failure, diff_id: int) -> Failure:
    return failure.but(
        code="DIFF_NOT_READY",
        message=f"Launchpad has replaced preview diff {diff_id} since it was read, so nothing was posted.",
        remedy="Run the command again, to review the new one.",
        kind=FailureKind.STALE,
        waiting_on="preview_diff",
    )


def _vote(review: OutgoingReview) -> str | None:
    if review.verdict is None:
        return "Needs Fixing" if any(finding.severity in ("P0", "P1") for finding in review.findings) else None
    return None if review.verdict == "approve" and not review.may_approve else _VOTES[review.verdict]


def _summary(review: OutgoingReview, listed: int) -> str:
    counts = ((len(review.findings) - listed, "in the diff"), (listed, "below"))
    where = ", ".join(f"{count} {place}" for count, place in counts if count)
    tally = f"Findings: {where}." if where else "No new findings."
    return _joined([review.summary, tally, *review.snapshot.notes])


def _lines(place: Place) -> range:
    """A comment stands on one line, whatever the finding's range."""
    line = place.row.new or 0
    return range(line, line + 1)


def _joined(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))
