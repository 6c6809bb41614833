"""Turns discussions into threads and comments."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from urllib.parse import urlsplit

from gh_address_cr.api import Comment, Suggestion, Thread
from gh_address_cr_gitlab.client import Json

SHAS = ("base_sha", "start_sha", "head_sha")

# A note's author has no `bot` field, but the accounts that GitLab makes have these names.
_BOT = re.compile(r"(?:project|group)_\d+_bot(?:_\w+|\d*)|service_account_\w+|GitLabDuo|(?:alert|support)-bot")


class Discussions:
    """*versions* are the merge request's, newest first."""

    def __init__(self, rows: Sequence[Json], request: Json, versions: Sequence[Json], viewer: Json, url: str) -> None:
        self.rows = list({row["id"]: row for row in rows}.values())
        self._refs = request["diff_refs"] or {}
        self._heads = [(moment(version["created_at"]), version["head_commit_sha"]) for version in versions]
        self._viewer = viewer["id"]
        self._url = url
        self._hostname = urlsplit(url).hostname

    def threads(self) -> Iterator[Thread]:
        return (self._thread(row) for row in self.rows if _is_thread(row))

    def comments(self) -> Iterator[Comment]:
        return (self.comment(note) for row in self.rows if not _is_thread(row) for note in _said(row))

    def head_at(self, time: str) -> str | None:
        """A note's own position does not tell, since GitLab rewrites it at each push."""
        return next((head for pushed, head in self._heads if pushed <= time), None)

    def comment(self, note: Json) -> Comment:
        author = note["author"] or {}
        return Comment(
            id=str(note["id"]),
            author=login(author),
            body=note["body"].replace("\r\n", "\n"),
            mine=author.get("id") == self._viewer,
            url=f"{self._url}#note_{note['id']}",
            created_at=moment(note["created_at"]),
            author_email=f"{author['id']}-{author['username']}@users.noreply.{self._hostname}" if author else "",
            is_private=bool(note.get("internal") or note.get("confidential")),
            suggestions=tuple(map(_suggestion, note.get("suggestions") or ())),
        )

    def _thread(self, row: Json) -> Thread:
        notes = _said(row)
        comments = tuple(map(self.comment, notes))
        is_resolved = all(note["resolved"] is True for note in notes if note["resolvable"])
        position = notes[0].get("position") or {}
        side = "old" if position.get("old_line") and not position.get("new_line") else "new"
        line, commit = position.get(f"{side}_line"), self.head_at(comments[0].created_at)
        first = max(1, line - _span(position.get("line_range"), side)) if line else 0
        return Thread(
            id=row["id"],
            path=position.get("new_path") or position.get("old_path") or "",
            comments=comments,
            line=line,
            start_line=first if line and first < line else None,
            on_old_side=side == "old",
            commit=commit,
            commented_lines=(first, line) if line and position["head_sha"] == commit else None,
            traced_to=position.get("head_sha"),
            outdated=bool(position and self._refs) and any(position[name] != self._refs[name] for name in SHAS),
            resolved=is_resolved,
            resolved_by=login(notes[0].get("resolved_by")) if is_resolved else None,
        )


def login(user: Json | None) -> str | None:
    """None for the ghost, to whom a deleted user's notes pass."""
    if not user or (name := user["username"]) == "ghost":
        return None
    return f"{name}[bot]" if _BOT.fullmatch(name) else str(name)


def moment(time: str) -> str:
    """A server may answer in its own time zone."""
    return datetime.fromisoformat(time).astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _said(row: Json) -> list[Json]:
    """System notes also stand inside threads, under the name of whoever pushed."""
    if not isinstance(row["notes"], list):
        raise TypeError("a discussion lacks its notes")
    return [note for note in row["notes"] if note["system"] is not True]


def _is_thread(row: Json) -> bool:
    return any(note["resolvable"] for note in _said(row))


def _span(line_range: Json | None, side: str) -> int:
    """How far a range's first line is above its last. Its own numbers may be from before a push."""
    if not line_range:
        return 0
    first, last = (_line(line_range[end], side) for end in ("start", "end"))
    return max(last - first, 0) if first and last else 0


def _line(end: Json, side: str) -> int | None:
    counters = re.search(r"_(?P<old>\d+)_(?P<new>\d+)$", end.get("line_code") or "")
    return end.get(f"{side}_line") or (int(counters[side]) if counters else None)


def _suggestion(row: Json) -> Suggestion:
    old, new = (row[name].replace("\r\n", "\n") for name in ("from_content", "to_content"))
    text = new.removesuffix("\n") if new else None
    return Suggestion(start_line=row["from_line"], end_line=row["to_line"], text=text, replaces=old)
