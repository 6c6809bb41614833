"""Turns GitHub's JSON into the model."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Literal, cast
from urllib.parse import urlsplit

from gh_address_cr.api import (
    Change,
    ChangedFile,
    ChangeState,
    Checks,
    Comment,
    Draft,
    DraftComment,
    FileStatus,
    Layer,
    MergeState,
    Reaction,
    Review,
    ReviewState,
    Snapshot,
    Stack,
    Target,
    Thread,
)
from gh_address_cr_github.answers import Node, nodes
from gh_address_cr_github.queries import FILES, STACK
from gh_address_cr_github.reading import Pull

_BOT = "[bot]"
# Each set is one bot, which writes under one login and resolves under another.
_SAME_BOTS = ({"Copilot[bot]", "copilot-pull-request-reviewer[bot]", "copilot-swe-agent[bot]"},)
_NO_FILES = "GitHub does not list the changed files, as happens on a very large pull request."
_EMOJI: dict[str, Literal["eyes", "+1"]] = {"EYES": "eyes", "THUMBS_UP": "+1"}
_FILE_STATUSES: dict[str, FileStatus] = {
    "added": "added",
    "copied": "added",
    "deleted": "removed",
    "removed": "removed",
    "renamed": "renamed",
}


def snapshot(
    pull: Pull, target: Target, viewer: str, checks: Checks, merge: MergeState | None, stack: Stack | None
) -> Snapshot:
    node = pull.node
    files = None if FILES in pull.missing else node.get("files")
    threads = (_thread(row, viewer) for row in nodes(node["reviewThreads"]))
    return Snapshot(
        change=change(node, target),
        viewer=viewer,
        threads=tuple(filter(None, threads)),
        reviews=tuple(sorted(_reviews(node, viewer), key=lambda review: review.comment.created_at)),
        comments=tuple(_comment(row, viewer) for row in nodes(node["comments"])),
        drafts=tuple(_draft(row, node) for row in nodes(node["reviews"]) if row["state"] == "PENDING"),
        commits=tuple(pull.commits),
        files=tuple(map(_file, nodes(files))) if files else None,
        checks=checks,
        merge=merge,
        stack=stack,
        requested_reviewers=tuple(_requested_reviewers(node)),
        reactions=tuple(_reactions(node)),
        notes=(_NO_FILES,) if "files" in node and not files else (),
    )


def change(node: Node, target: Target) -> Change:
    return Change(
        target=target,
        id=node["id"],
        head=node["headRefOid"],
        head_ref=node["headRefName"],
        base=node["baseRefOid"],
        base_ref=node["baseRefName"],
        title=node["title"],
        description=_text(node),
        author=_author(node),
        state=cast(ChangeState, node["state"].lower()),
        is_draft=node["isDraft"],
        labels=tuple(label["name"] for label in nodes(node["labels"])),
    )


def stack(pull: Pull, target_of: Callable[[int], Target]) -> Stack | None:
    if STACK in pull.missing:
        return Stack(problem="unavailable")
    if not (node := pull.node["stack"]):
        return None
    entries = sorted((row for row in nodes(node["entries"]) if row["pullRequest"]), key=lambda row: row["position"])
    layers = tuple(_layer(row["position"], row["pullRequest"], target_of) for row in entries)
    numbers = {layer.target.number for layer in layers}
    is_whole = [layer.position for layer in layers] == list(range(1, node["size"] + 1))
    is_valid = is_whole and len(numbers) == len(layers) and pull.number in numbers
    return Stack(
        number=node["number"], trunk=node["baseRefName"], layers=layers, problem=None if is_valid else "invalid"
    )


def file_status(word: str) -> FileStatus:
    return _FILE_STATUSES.get(word.lower(), "modified")


def _layer(position: int, node: Node, target_of: Callable[[int], Target]) -> Layer:
    return Layer(
        target=target_of(node["number"]),
        position=position,
        state=cast(ChangeState, node["state"].lower()),
        head=node["headRefOid"],
        head_ref=node["headRefName"],
        base_ref=node["baseRefName"],
        is_draft=node["isDraft"],
        queue_state=(node["mergeQueueEntry"] or {}).get("state"),
    )


def _thread(node: Node, viewer: str) -> Thread | None:
    """None for a thread that holds only drafts."""
    published = [row for row in nodes(node["comments"]) if row["state"] != "PENDING"]
    if not published:
        return None
    comments = tuple(_comment(row, viewer) for row in published)
    start, line = node["startLine"], node["line"]
    if node["subjectType"] == "FILE":  # Its line is a placeholder.
        start = line = None
    elif node["isOutdated"] or line is None:
        start, line = node["originalStartLine"], node["originalLine"]
    if node["startDiffSide"] not in (None, node["diffSide"]):
        start = None  # Its two ends number different files, so they make no range.
    return Thread(
        id=node["id"],
        path=node["path"],
        comments=comments,
        line=line,
        start_line=None if start == line else start,
        on_old_side=node["diffSide"] == "LEFT",
        commit=(published[0]["originalCommit"] or {}).get("oid"),
        commented_lines=(node["originalStartLine"] or then, then) if line and (then := node["originalLine"]) else None,
        outdated=node["isOutdated"],
        resolved=node["isResolved"],
        resolved_by=_resolver(node, [*(comment.author for comment in comments), viewer]),
    )


def _resolver(thread: Node, present: list[str | None]) -> str | None:
    """`resolvedBy` is typed as a user, so only the thread's other logins can tell that it is a bot."""
    login: str | None = (thread["resolvedBy"] or {}).get("login")
    if not login or login in present:
        return login
    as_bot = login.removesuffix(_BOT) + _BOT
    logins = next((logins for logins in _SAME_BOTS if as_bot in logins), {as_bot})
    return next((other for other in present if other in logins), login)


def _opening_commits(pull: Node) -> dict[str, str]:
    """By review, the head at which it opened a thread. Unlike the review's own commit, no force push changes it."""
    firsts = (next(nodes(thread["comments"]), None) for thread in nodes(pull["reviewThreads"]))
    known = (first for first in firsts if first and first["pullRequestReview"] and first["originalCommit"])
    return {first["pullRequestReview"]["id"]: first["originalCommit"]["oid"] for first in known}


def _reviewed_commit(review: Node, pull: Node) -> str | None:
    """After a force push GitHub can name the new head, which is then younger than the review."""
    named: str | None = (review["commit"] or {}).get("oid")
    at = datetime.fromisoformat(review["submittedAt"] or review["createdAt"])
    tips = (row["commit"] for row in nodes(pull["tip"]))
    is_younger = any(tip["oid"] == named and datetime.fromisoformat(tip["committedDate"]) > at for tip in tips)
    return None if is_younger else named


def _reviews(pull: Node, viewer: str) -> Iterator[Review]:
    openings = _opening_commits(pull)
    for row in nodes(pull["reviews"]):
        if row["state"] != "PENDING":
            yield _review(row, viewer, openings.get(row["id"]) or _reviewed_commit(row, pull))


def _review(node: Node, viewer: str, commit: str | None) -> Review:
    return Review(
        comment=_comment(node, viewer),
        state=cast(ReviewState, node["state"].lower()),
        commit=commit,
        has_threads=node["comments"]["totalCount"] > 0,
    )


def _requested_reviewers(pull: Node) -> Iterator[str]:
    for row in nodes(pull["reviewRequests"]) if pull["reviewRequests"] else ():
        if "login" in (reviewer := row["requestedReviewer"] or {}):  # A team has none.
            yield _login(reviewer)


def _reactions(pull: Node) -> Iterator[Reaction]:
    for subject in (pull, *nodes(pull["newest"])):
        for row in nodes(subject["reactions"]):
            if row["user"] and (emoji := _EMOJI.get(row["content"])):
                yield Reaction(author=row["user"]["login"], emoji=emoji, created_at=row["createdAt"])


def _draft(review: Node, pull: Node) -> Draft:
    hidden = nodes(review["comments"]) if "nodes" in review["comments"] else ()  # Read if some are in no thread.
    comments = {row["id"]: DraftComment(id=row["id"], thread_id="", body=_text(row)) for row in hidden}
    comments |= {comment.id: comment for thread in nodes(pull["reviewThreads"]) for comment in _draft_comments(thread)}
    return Draft(id=review["id"], body=_text(review), comments=tuple(comments.values()))


def _draft_comments(thread: Node) -> Iterator[DraftComment]:
    rows = list(nodes(thread["comments"]))
    for index, row in enumerate(rows):
        if row["state"] == "PENDING":
            # Drafts may be listed last whatever their age, so the times are compared too.
            others = ((place, other) for place, other in enumerate(rows) if other["state"] != "PENDING")
            superseded = any(place > index or other["createdAt"] > row["createdAt"] for place, other in others)
            yield DraftComment(id=row["id"], thread_id=thread["id"], body=_text(row), superseded=superseded)


def _comment(node: Node, viewer: str) -> Comment:
    author = _author(node)
    return Comment(
        id=node["id"],
        author=author,
        body=_text(node),
        mine=node["viewerDidAuthor"] or author == viewer,
        url=node["url"],
        created_at=node.get("submittedAt") or node["createdAt"],
        author_email=_private_email(node),
        minimized=node["isMinimized"],
    )


def _file(node: Node) -> ChangedFile:
    status = file_status(node["changeType"])
    return ChangedFile(path=node["path"], status=status, additions=node["additions"], deletions=node["deletions"])


def _author(node: Node) -> str | None:
    return _login(node["author"]) if node["author"] else None


def _login(actor: Node) -> str:
    login: str = actor["login"]
    return login.removesuffix(_BOT) + _BOT if actor["__typename"] == "Bot" else login


def _private_email(comment: Node) -> str:
    """The address that GitHub gives every account."""
    if not (number := (comment["author"] or {}).get("databaseId")):
        return ""
    return f"{number}+{_author(comment)}@users.noreply.{urlsplit(comment['url']).hostname}"


def _text(node: Node) -> str:
    return str(node["body"] or "").replace("\r\n", "\n")
