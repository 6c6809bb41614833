"""Writes to a local branch's threads, all of a plan or none."""

from collections.abc import Iterator, Sequence

from gh_address_cr.api import (
    Finding,
    OutgoingReview,
    PlainComposer,
    Provider,
    Receipt,
    Replies,
    Snapshot,
    Write,
    find_markers,
)
from gh_address_cr_local.notes import TOOL, Note, NoteThread
from gh_address_cr_local.provider import LocalProvider

_COMPOSER = PlainComposer()


class LocalSink:
    name = "local"
    provider: str | None = "local"

    def plan_replies(self, batch: Replies) -> Sequence[Write]:
        replies = [Write("reply", {"thread": r.thread_id, "body": r.marker.sign(r.text)}) for r in batch.replies]
        return [*replies, *(Write("resolve", {"thread": thread}) for thread in batch.resolve)]

    def plan_review(self, review: OutgoingReview) -> Sequence[Write]:
        summary = "\n\n".join(filter(None, (review.summary, review.verdict and f"Verdict: {review.verdict}")))
        opening = [Write("reply", {"thread": None, "body": review.marker.sign(summary)})] if summary else []
        return [*opening, *(_raise(finding, review.snapshot.change.head) for finding in review.findings)]

    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        assert isinstance(provider, LocalProvider)
        receipts = []
        with provider.notes(snapshot.change.target).editing() as notes:
            threads = {thread.id: thread for thread in notes.threads}
            for write in writes:
                fields = dict(write.payload)
                if write.kind == "resolve":
                    threads[fields["thread"]].resolved_by = TOOL
                    receipts.append(Receipt("resolved", fields["thread"]))
                    continue
                note = Note(author=TOOL, body=fields.pop("body"))
                if write.kind == "thread":
                    notes.threads.append(NoteThread(**fields, notes=[note]))
                else:
                    (threads[fields["thread"]].notes if fields["thread"] else notes.conversation).append(note)
                receipts += (Receipt("posted", marker.key) for marker in find_markers(note.body))
        yield from receipts


def _raise(finding: Finding, head: str) -> Write:
    last = finding.line and max(finding.end_line or 0, finding.line)
    body = _COMPOSER.inline(finding, range(finding.line or 0, last + 1 if last else 0))
    if not finding.path:
        return Write("reply", {"thread": None, "body": body})
    place = {"path": finding.path, "line": last, "start_line": finding.line if finding.line != last else None}
    return Write("thread", {**place, "commit": finding.head or head, "body": body})
