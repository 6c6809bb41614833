"""Approvals and requests for changes. GitLab has no review object, so one is put together from its traces."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

import attrs

from gh_address_cr.api import Comment, Review, Thread
from gh_address_cr_gitlab.client import Json
from gh_address_cr_gitlab.discussions import Discussions, login

_REQUESTED, _APPROVED = "requested changes", "approved this merge request"
_ONE_SUBMISSION = timedelta(minutes=1)


class Verdicts:
    def __init__(self, discussions: Discussions, threads: Sequence[Thread], comments: Sequence[Comment]) -> None:
        self._discussions = discussions
        self._in_threads = [comment for thread in threads for comment in thread.comments]
        self._comments = comments
        notes = (note for row in discussions.rows for note in row["notes"] if note["system"])
        self._notes = [discussions.comment(note) for note in notes if note["body"] in (_REQUESTED, _APPROVED)]

    def reviews(self, reviewers: Sequence[Json], approvals: Json, *, is_blocked: bool) -> list[Review]:
        """Oldest first. *is_blocked* says that GitLab holds the merge for a request for changes."""
        states = {login(row["user"]): row["state"] for row in reviewers}
        approvers = {login(row["user"]) for row in approvals["approved_by"]}
        approvers -= {author for author, state in states.items() if state == "requested_changes"}
        found: list[Review] = []
        for author in dict.fromkeys([*states, *(note.author for note in self._notes)]):
            # A reviewer's state moves on when they start a draft, or are asked again. Their request stands.
            may_stand = (author in states or is_blocked) and author not in approvers
            requests = list(self._requests(author, may_stand))
            if states.get(author) == "requested_changes" and not any(r.state == "changes_requested" for r in requests):
                requests.append(Review(comment=_bare("requested", author), state="changes_requested"))
            found += requests
        found.sort(key=lambda review: review.comment.created_at)
        approving = (_bare("approved", author) for author in sorted(approvers, key=str))
        return found + [Review(comment=comment, state="approved") for comment in approving]

    def _requests(self, author: str | None, may_stand: bool) -> Iterator[Review]:
        notes = [note for note in self._notes if note.author == author]
        approved_at = max((note.created_at for note in notes if note.body == _APPROVED), default="")
        since = ""
        for note in notes:
            summary = self._summary(note, since) if note.body == _REQUESTED else None
            if note.body == _REQUESTED:
                head = self._discussions.head_at(note.created_at)
                theirs = (c for c in self._in_threads if c.author == author and since < c.created_at <= note.created_at)
                yield Review(
                    comment=summary or attrs.evolve(note, body=""),
                    state="changes_requested" if may_stand and note.created_at > approved_at else "dismissed",
                    commit=head,
                    has_threads=any(self._discussions.head_at(comment.created_at) == head for comment in theirs),
                )
            since = max(note.created_at, summary.created_at if summary else "")

    def _summary(self, verdict: Comment, since: str) -> Comment | None:
        """The words of a review are a plain comment, which is made in the same moment as its verdict."""

        def distance(comment: Comment) -> timedelta:
            return abs(datetime.fromisoformat(comment.created_at) - datetime.fromisoformat(verdict.created_at))

        theirs = (each for each in self._comments if each.author == verdict.author and each.created_at > since)
        return min((each for each in theirs if distance(each) < _ONE_SUBMISSION), key=distance, default=None)


def _bare(verdict: str, author: str | None) -> Comment:
    return Comment(id=f"{verdict}-by-{author}", author=author, body="")
