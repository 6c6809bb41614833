"""Turns threads, findings, review bodies and comments into items."""

import re
from collections.abc import Collection, Iterator
from typing import Literal

import attrs

from gh_address_cr.ledger.state import State
from gh_address_cr.model.findings import FINDING_PREFIX, Finding, Posting, Reading
from gh_address_cr.model.forge import Comment, Snapshot, Thread
from gh_address_cr.model.items import Item
from gh_address_cr.model.markers import find_markers, without_markers
from gh_address_cr.plugins.producers import Reader
from gh_address_cr.support.text import digest, excerpt

_SEVERITY = re.compile(r"\[(P[0-4])\]|\b(?:severity|priority)\W{1,6}(P[0-4])\b|\b(P[0-4]) badge|badge/(P[0-4])", re.I)
_PRIORITY = re.compile(r"\b(high|medium|low)[ -]priority\b", re.I)


def gather(snapshot: Snapshot, state: State, readers: Collection[Reader]) -> list[Item]:
    """Every item, before any is judged."""
    items = {item.id: item for item in _on_threads(snapshot, state, readers)}
    raised = {_subject(item) for item in items.values()}
    for finding in state.findings.values():
        if finding.id not in items:
            items[finding.id] = _finding(finding, state)
    for item in _off_threads(snapshot, readers):
        # A bot's summary may repeat what it has a thread for.
        if not item.path or _subject(item) not in raised:
            items[item.id] = item
    return list(items.values())


def _on_threads(snapshot: Snapshot, state: State, readers: Collection[Reader]) -> Iterator[Item]:
    forge = snapshot.change.target.repository.provider
    for thread in snapshot.threads:
        posted = list(_posted_findings(thread, state))
        yield from posted
        first, *rest = thread.comments
        if posted and posted[0].comments[0] is first:
            continue
        reading = _read(first, "thread", readers)
        stated, priority = _SEVERITY.search(first.body), _PRIORITY.search(first.body)
        yield Item(
            id=f"{forge}-thread:{thread.id}",
            kind="thread",
            author=first.author,
            path=thread.path,
            line=thread.line,
            severity=(reading and reading.severity) or (stated and stated[stated.lastindex or 0].upper()) or None,
            priority=(reading and reading.priority) or (priority and priority[1].lower()) or None,
            commit=thread.commit,
            comments=(attrs.evolve(first, body=reading.text), *rest) if reading and reading.text else thread.comments,
            thread=thread,
        )


def _posted_findings(thread: Thread, state: State) -> Iterator[Item]:
    for index, comment in enumerate(thread.comments):
        for marker in comment.markers:
            if marker.kind == "finding" and marker.source:
                finding = state.findings.get(FINDING_PREFIX + marker.key) or Finding(
                    id=FINDING_PREFIX + marker.key,
                    source=marker.source,
                    title=excerpt(without_markers(comment.body).partition("\n")[0], 200),
                    body=without_markers(comment.body),
                    path=thread.path,
                    line=thread.line,
                    head=thread.commit,
                )
                item = _finding(finding, state)
                yield attrs.evolve(item, line=thread.line, comments=thread.comments[index:], thread=thread)


def _finding(finding: Finding, state: State) -> Item:
    return Item(
        id=finding.id,
        kind="finding",
        alias=state.aliases.get(finding.id),
        author=finding.source,
        path=finding.path,
        line=finding.line,
        severity=finding.severity,
        priority=finding.priority,
        commit=finding.head,
        finding=finding,
    )


def _off_threads(snapshot: Snapshot, readers: Collection[Reader]) -> Iterator[Item]:
    change, hidden = snapshot.change, []
    last_approval = {r.comment.author: n for n, r in enumerate(snapshot.reviews) if r.state == "approved"}
    for position, review in enumerate(snapshot.reviews):
        comment = review.comment
        withdrawn = comment.author is not None and last_approval.get(comment.author, -1) > position
        requests = review.state == "changes_requested" and not withdrawn
        if _is_the_tools(comment, change.author):
            continue
        item = Item(id=f"review:{comment.id}", kind="review", advisory=not requests, commit=review.commit)
        whole, inside = _split(item, comment, _read(comment, "review", readers))
        hidden += inside
        # With no words of its own, a request for changes is carried by its threads, if it has any.
        if whole or (requests and not review.has_threads and not inside):
            yield whole or attrs.evolve(item, author=comment.author, comments=(_worded(comment),))
    for comment in snapshot.comments:
        if not _is_the_tools(comment, change.author):
            item = Item(id=f"comment:{comment.id}", kind="comment", advisory=True)
            whole, inside = _split(item, comment, _read(comment, "comment", readers))
            hidden += inside
            yield from filter(None, [whole])
    description = Comment(id="description", author=change.author, body=change.description, url=change.target.url)
    item = Item(id="comment:description", kind="comment")
    hidden += _split(item, description, _read(description, "description", readers))[1]
    yield from _once_each(hidden)


def _split(item: Item, comment: Comment, reading: Reading | None) -> tuple[Item | None, list[Item]]:
    """A posting as an item, unless it asks for nothing, and the findings inside it."""
    item = attrs.evolve(item, author=comment.author)
    if reading is None:
        return attrs.evolve(item, comments=(comment,)) if comment.body.strip() else None, []
    inside = []
    for number, finding in enumerate(reading.findings, 1):
        text = "\n\n".join(dict.fromkeys(filter(None, (finding.title, finding.body))))
        # Bots edit their summaries in place: the id follows the words, so that an old answer never covers new ones.
        part = attrs.evolve(comment, id=f"{comment.id}:{digest(finding.path, text)}", body=text)
        inside.append(
            attrs.evolve(
                item,
                id=f"{item.id}:{number}",
                advisory=finding.minor,
                path=finding.path,
                line=finding.line,
                severity=finding.severity,
                priority=finding.priority,
                comments=(part,),
            )
        )
    shown = attrs.evolve(comment, body=reading.text or comment.body)
    return None if reading.summary_only else attrs.evolve(item, comments=(shown,)), inside


def _once_each(hidden: list[Item]) -> Iterator[Item]:
    """Leave out what an earlier posting raised, unless it was advisory there and blocks here."""
    first_in: dict[object, str] = {}
    for item in hidden:
        posting = item.id.rpartition(":")[0]
        subject = _subject(item)
        is_first = first_in.setdefault((subject, item.advisory), posting) == posting
        if is_first and not (item.advisory and (subject, False) in first_in):
            yield item


def _read(
    comment: Comment, place: Literal["thread", "review", "comment", "description"], readers: Collection[Reader]
) -> Reading | None:
    if not comment.author or not comment.body:
        return None
    posting = Posting(author=comment.author.removesuffix("[bot]"), body=comment.body, place=place)
    for reader in readers:
        try:
            if reading := reader.read(posting):
                return reading
        except Exception:  # A reader that trips over a new layout must not hide the posting.
            continue
    return None


def _is_the_tools(comment: Comment, author: str | None) -> bool:
    """Whether it is ours, or holds nothing but the marker of a review that the change's author published."""
    if comment.markers:
        return True
    return comment.author == author and bool(find_markers(comment.body)) and not without_markers(comment.body)


def _worded(comment: Comment) -> Comment:
    return comment if comment.body.strip() else attrs.evolve(comment, body="(Requested changes, with no comment.)")


def _subject(item: Item) -> tuple[str | None, str, str]:
    title = item.comments[0].body.strip().partition("\n")[0]
    return item.author, item.path, re.sub(r"\W+", " ", title).strip().lower()
