"""The inbox: a row for each pull request."""

from collections import Counter

from gh_address_cr.model.reasons import Move
from gh_address_cr.output import wire
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.wire import Json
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


def render_inbox(inbox: Inbox) -> Shown:
    rows, unread = list(map(_row, inbox.results)), list(map(_unread_row, inbox.unread))
    exit_code = BLOCKED if unread else 0
    document = {
        "status": "INCOMPLETE" if unread else "LISTED",
        "exit_code": exit_code,
        "hosts": list(inbox.hosts),
        "pull_requests": rows,
        "unread": unread,
    }
    return Shown(document, lambda: _text(inbox, rows, unread), exit_code)


def _row(result: GateResult) -> Json:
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


def _unread_row(unread: Unread) -> Json:
    failure = unread.failure
    return {
        **wire.names(unread.target),
        "title": _title(unread.title),
        "reason_code": failure.code,
        "why": redact(f"{failure.message} {failure.remedy}".strip()),
        "command": failure.command or (unread.target and command(unread.target, "address")),
    }


def _title(title: str) -> str:
    return excerpt(" ".join(title.split()), _MOST_TITLE)


def _text(inbox: Inbox, rows: list[Json], unread: list[Json]) -> str:
    counts = Counter(row["whose_move"] for row in rows)
    missing = ", and more that could not be read" if unread else ""
    lines = [f"Your open pull requests on {' and '.join(inbox.hosts)}: {len(rows)}{missing}."]
    groups = [(_HEADINGS[move], [row for row in rows if row["whose_move"] == move]) for move in counts]
    for heading, group in (*groups, *([("Could not be read", unread)] if unread else [])):
        lines += ["", f"{heading}:"]
        for row in group:
            name = f"{row['repo']}#{row['pr_number']} " if row["repo"] else ""
            details = (" ".join(row["why"].split()), row["command"])
            lines += [f"{name}{row['title']}".strip(), *(f"  {line}" for line in details if line)]
    return "\n".join(lines)
