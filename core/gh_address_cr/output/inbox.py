"""The inbox: a row for each pull request."""

from itertools import groupby
from typing import Annotated, Literal, TypedDict

from gh_address_cr.model.names import Target
from gh_address_cr.model.reasons import Move
from gh_address_cr.output import wire
from gh_address_cr.output.shapes import Untrusted
from gh_address_cr.output.shown import Shown
from gh_address_cr.plugins.awaiting import Unread
from gh_address_cr.policy.inbox import gist
from gh_address_cr.policy.suggest import command
from gh_address_cr.prove.gating import GateResult
from gh_address_cr.prove.inbox import Inbox
from gh_address_cr.support.errors import BLOCKED
from gh_address_cr.support.text import excerpt, redact

_HEADINGS = {
    Move.OURS: "Our move",
    Move.MACHINE: "A machine's move",
    Move.PERSON: "A person's move",
    None: "Nothing in the way",
}
_MOST_TITLE = 100


class InboxRow(TypedDict):
    repo: str
    pr_number: str
    title: Untrusted
    whose_move: Move | None
    mergeable: bool | None
    why: str
    command: str


class UnreadRow(TypedDict):
    repo: str | None
    pr_number: str | None
    title: Untrusted
    reason_code: str
    why: str
    command: str | None


class InboxDocument(TypedDict):
    """The output of `inbox`."""

    status: Literal["LISTED", "INCOMPLETE"]
    exit_code: int
    hosts: list[str]
    pull_requests: Annotated[list[InboxRow], "Ours to act on come first."]
    unread: Annotated[list[UnreadRow], "What could not be read."]


def render_inbox(inbox: Inbox) -> Shown:
    """What `inbox` prints."""
    rows, unread = list(map(_row, inbox.results)), list(map(_unread_row, inbox.unread))
    exit_code = BLOCKED if unread else 0
    document: InboxDocument = {
        "status": "INCOMPLETE" if unread else "LISTED",
        "exit_code": exit_code,
        "hosts": list(inbox.hosts),
        "pull_requests": rows,
        "unread": unread,
    }
    return Shown(document, lambda: _text(inbox), exit_code)


def _row(result: GateResult) -> InboxRow:
    change = result.view.snapshot.change
    why, next_command = gist(result.view.snapshot, result.verdict)
    return {
        **wire.names(change.target),
        "title": _title(change.title),
        "whose_move": result.verdict.move,
        "mergeable": result.verdict.mergeable,
        "why": why,
        "command": next_command,
    }


def _unread_row(unread: Unread) -> UnreadRow:
    failure, target = unread.failure, unread.target
    return {
        "repo": target.repository.name if target else None,
        "pr_number": target.number if target else None,
        "title": _title(unread.title),
        "reason_code": failure.code,
        "why": redact(f"{failure.message} {failure.remedy}".strip()),
        "command": failure.command or (command(target, "address") if target else None),
    }


def _title(title: str) -> str:
    return excerpt(" ".join(title.split()), _MOST_TITLE)


def _text(inbox: Inbox) -> str:
    missing = ", and more that could not be read" if inbox.unread else ""
    lines = [f"Your open pull requests on {' and '.join(inbox.hosts)}: {len(inbox.results)}{missing}."]
    for move, results in groupby(inbox.results, key=lambda result: result.verdict.move):
        lines += ["", f"{_HEADINGS[move]}:"]
        lines += (_entry(result.view.target, _row(result)) for result in results)
    if inbox.unread:
        lines += ["", "Could not be read:", *(_entry(unread.target, _unread_row(unread)) for unread in inbox.unread)]
    return "\n".join(lines)


def _entry(target: Target | None, row: InboxRow | UnreadRow) -> str:
    heading = f"{target or ''} {row['title']}".strip()
    return "\n  ".join(filter(None, (heading, " ".join(row["why"].split()), row["command"])))
