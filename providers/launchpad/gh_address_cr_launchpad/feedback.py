"""Turns Launchpad's comments, inline comments and votes into threads, reviews and a conversation."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import attrs

from gh_address_cr.api import Comment, Review, ReviewState, Thread, digest
from gh_address_cr_launchpad.entries import InlineComment, Message, PreviewDiff
from gh_address_cr_launchpad.numbering import Place, locate, thread_id

_STATES: Mapping[str, ReviewState] = {
    "Approve": "approved",
    "Needs Fixing": "changes_requested",
    "Needs Information": "changes_requested",
    "Needs Resubmitting": "changes_requested",
    "Disapprove": "changes_requested",
}


@attrs.frozen
class CommentedDiff:
    diff: PreviewDiff
    text: str
    comments: Sequence[InlineComment]
    outdated: bool


class Feedback:
    def __init__(self, url: str, viewer: str | None, messages: Sequence[Message], diffs: Sequence[CommentedDiff]):
        self._url = url
        self._viewer = viewer
        self._messages = sorted(messages, key=lambda message: message.id)
        self._diffs = diffs
        self._links = {(message.author, message.date_created): message.web_link for message in messages}

    def threads(self) -> Iterator[Thread]:
        for commented in self._diffs:
            by_key: dict[str, list[InlineComment]] = {}
            for comment in commented.comments:
                by_key.setdefault(comment.line_number, []).append(comment)
            found = locate(commented.text, by_key)
            for key in sorted(by_key, key=lambda key: (len(key), key)):
                name = thread_id(commented.diff.id, key)
                thread = Thread(
                    id=name,
                    path="",
                    comments=tuple(self._inline(name, comment) for comment in by_key[key]),
                    commit=commented.diff.source_revision_id,
                    outdated=commented.outdated,
                )
                yield _placed(thread, found[key]) if key in found else thread

    def reviews(self) -> Iterator[Review]:
        """Every vote. Each person's latest one stands, and dismisses their earlier requests for changes."""
        votes = [message for message in self._messages if message.vote]
        standing = {message.author: message.id for message in votes}
        commits = {(c.person.name, c.date): d.diff.source_revision_id for d in self._diffs for c in d.comments}
        for message in votes:
            state, body = _STATES.get(message.vote, "commented"), message.content
            if state == "changes_requested" and standing[message.author] != message.id:
                state = "dismissed"
            if state == "changes_requested" and not body.strip():
                body = message.vote
            commit = commits.get((message.author, message.date_created))
            yield Review(comment=self._message(message, body), state=state, commit=commit, has_threads=bool(commit))

    def conversation(self) -> Iterator[Comment]:
        return (self._message(m, m.content) for m in self._messages if m.content.strip() and not m.vote)

    def _message(self, message: Message, body: str) -> Comment:
        return self._comment(str(message.id), message.author, message.date_created, body)

    def _inline(self, thread: str, comment: InlineComment) -> Comment:
        # Its message's id would do, but that message may be hidden, or newer than our list of messages.
        name = digest(thread, comment.date.isoformat(), length=12)
        return self._comment(name, comment.person.name, comment.date, comment.text)

    def _comment(self, name: str, author: str, date: datetime, body: str) -> Comment:
        return Comment(
            id=name,
            author=author,
            body=body,
            mine=author == self._viewer,
            url=self._links.get((author, date), self._url),
            created_at=f"{date:%Y-%m-%dT%H:%M:%S.%fZ}",
        )


def _placed(thread: Thread, place: Place) -> Thread:
    row = place.row
    if row.kind == "header":
        return attrs.evolve(thread, path=place.path)
    removed = row.kind == "removed"
    line = row.old if removed else row.new
    return attrs.evolve(thread, path=place.path, line=line, on_old_side=removed, code=row.text.removesuffix("\r"))
