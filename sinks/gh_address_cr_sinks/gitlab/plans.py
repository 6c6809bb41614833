"""Turns replies and reviews into exact writes, with no I/O.

thread          body position     a new discussion on a line
comment         body [internal]   a plain comment, which unlike a thread cannot block the merge
reply           thread_id body
resolve         thread_id
issue           title description
retry           job key
request_review  login
"""

from collections.abc import Iterator

from gh_address_cr.api import Anchors, Composer, NewIssue, OutgoingReview, Replies, Write
from gh_address_cr_gitlab.discussions import SHAS
from gh_address_cr_gitlab.quick_actions import disarmed

_FURTHEST_SUGGESTION = 100  # Lines above its anchor.


class GitLabComposer(Composer):
    body_limit = 1_000_000
    most_inline = 30

    def size(self, text: str) -> int:
        return len(text.encode(errors="replace"))

    def inert(self, text: str) -> str:
        return disarmed(text)

    def suggestion_info(self, lines: range) -> str | None:
        """A plain `suggestion` would replace only the line that the thread is on."""
        above = len(lines) - 1
        return f"suggestion:-{above}+0" if above <= _FURTHEST_SUGGESTION else None


COMPOSER = GitLabComposer()


def replies(batch: Replies) -> Iterator[Write]:
    """Resolving comes last, since the last open thread may be all that holds back an auto-merge."""
    for reply in batch.replies:
        if reply.thread_id:
            yield Write("reply", {"thread_id": reply.thread_id, "body": COMPOSER.reply(reply)})
    # A reply to a plain comment would turn that into an open thread, so these quote what they answer.
    loose = [reply for reply in batch.replies if not reply.thread_id]
    for is_private in (False, True):
        texts = [COMPOSER.reply(reply) for reply in loose if reply.is_private == is_private]
        for body in COMPOSER.pack(texts):
            yield Write("comment", {"body": body, "internal": True} if is_private else {"body": body})
    yield from (Write("resolve", {"thread_id": thread}) for thread in batch.resolve)


def review_of(review: OutgoingReview) -> Iterator[Write]:
    """The summary comes after the threads, since its marker says that the head has been reviewed."""
    anchors, head = Anchors(review.diff), review.snapshot.change.head
    old_paths = {file.path: file.old_path or file.path for file in review.diff.files}
    layout = COMPOSER.lay_out(review.findings, anchors.lines)
    for finding, lines in layout.inline:
        lines = lines if finding.suggestion else lines[:1]  # Releases disagree on how a range is written.
        old_line = anchors.old_line(finding.path, lines[-1])
        position = {
            "position_type": "text",
            **dict(zip(SHAS, review.diff.handle.split(), strict=True)),
            "old_path": old_paths[finding.path],
            "new_path": finding.path,
            **({"old_line": old_line} if old_line else {}),  # An unchanged line needs both numbers, an added one not.
            "new_line": lines[-1],
        }
        yield Write("thread", {"body": COMPOSER.inline(finding, lines), "position": position})
    if review.marker.key in review.snapshot.posted_markers():
        bodies = COMPOSER.pack(COMPOSER.listed(finding, head) for finding in layout.listed)
    else:
        words = (review.verdict and f"Verdict: **{review.verdict}**", review.summary)
        bodies = COMPOSER.bodies(review, "\n\n".join(filter(None, words)) or f"Review of {head[:7]}.", layout.listed)
    yield from (Write("comment", {"body": body}) for body in bodies)


def issue_of(issue: NewIssue) -> Write:
    return Write("issue", {"title": issue.title, "description": COMPOSER.signed(issue.marker, issue.text)})
