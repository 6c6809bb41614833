"""A summary's `context`: the pull request, and the item to start with."""

from collections import Counter
from typing import Annotated, Literal, NotRequired, TypedDict

from gh_address_cr.model.items import Item
from gh_address_cr.output.item_rows import Span, span
from gh_address_cr.output.shapes import Untrusted
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.listing import Listing
from gh_address_cr.session.view import View

_EXCERPT = 500
_MOST_FILES = 30


class ChecksFields(TypedDict):
    availability: Literal["present", "unavailable", "not_loaded"]
    counts: dict[str, int]


class FileRow(TypedDict):
    path: str
    status: str
    additions: int
    deletions: int
    changes: int


class SelectedItem(Span):
    """Every field is null if nothing is left to work on."""

    item_id: str | None
    path: str | None
    line: int | None
    comment_excerpt: Untrusted | None
    comment_excerpt_truncated: bool | None
    full_comment_command: str | None


class PullRequest(TypedDict):
    base_ref: str
    head_ref: str
    head_sha: str


class Context(TypedDict):
    pull_request: PullRequest
    checks: ChecksFields
    changed_files: list[FileRow]
    changed_files_left: NotRequired[Annotated[int, "`--limit 0` and `threads` list them all."]]
    selected_item: SelectedItem


def context_of(listing: Listing, item: Item | None) -> Context:
    view, selection = listing.view, listing.selection
    changed = () if selection.lean else view.snapshot.files or ()
    change, checks = view.snapshot.change, view.snapshot.checks
    files: list[FileRow] = [
        {
            "path": f.path,
            "status": f.status,
            "additions": f.additions,
            "deletions": f.deletions,
            "changes": f.additions + f.deletions,
        }
        for f in (changed if selection.settled or selection.limit == 0 else changed[:_MOST_FILES])
    ]
    context: Context = {
        "pull_request": {"base_ref": change.base_ref, "head_ref": change.head_ref, "head_sha": change.head},
        "checks": {
            "availability": "not_loaded" if not change.head else "unavailable" if checks.unreadable else "present",
            "counts": Counter(run.state for run in checks.runs),
        },
        "changed_files": files,
        "selected_item": _selected(view, item),
    }
    if left := len(changed) - len(files):
        context["changed_files_left"] = left
    return context


def _selected(view: View, item: Item | None) -> SelectedItem:
    is_cut = len(item.text) > _EXCERPT if item else None
    return {
        "item_id": item.id if item else None,
        "path": item.path or None if item else None,
        "line": item.line if item else None,
        **(span(item) if item else Span(start_line=None, side=None)),
        "comment_excerpt": item.text[:_EXCERPT] if item else None,
        "comment_excerpt_truncated": is_cut,
        "full_comment_command": command(view.target, "address", item.name) if item and is_cut else None,
    }
