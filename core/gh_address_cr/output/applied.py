"""What `apply` wrote."""

from typing import Annotated, Literal, NotRequired, TypedDict

from gh_address_cr.answer.applying import Applied, Edit
from gh_address_cr.output.shapes import Named, named
from gh_address_cr.output.shown import Shown
from gh_address_cr.policy.suggest import answer_command, command


class AppliedRow(TypedDict):
    item_id: str
    alias: str | None
    path: str
    written: Annotated[bool, "False if it was there already."]
    untrusted: NotRequired[Literal[True]]
    unlisted_text: NotRequired[Annotated[str, "The new lines, if no listing has shown them."]]


class AppliedDocument(Named):
    """The output of `apply`."""

    items: list[AppliedRow]
    commit: str | None
    next_action: str


def render_applied(applied: Applied) -> Shown:
    """What `apply` prints."""
    view, edits = applied.view, applied.edits
    rows = [_row(edit, applied) for edit in edits]
    if edits:
        work = "Push it" if applied.commit else "Check the edits, commit and push"
        advice = f"{work}. Then run: {answer_command(view.snapshot, [edit.item for edit in edits])}"
    else:
        advice = f"No open item has a suggestion. Run: {command(view.target, 'address')}"
    document: AppliedDocument = {
        **named("SUGGESTIONS_APPLIED" if edits else "NO_SUGGESTIONS", view.target),
        "items": rows,
        "commit": applied.commit,
        "next_action": advice,
    }
    lines = []
    for row in rows:
        done = "applied" if row["written"] else "was there already"
        lines.append(f"{row['alias'] or row['item_id']} {row['path']}: {done}")
        lines += [f"  | {line}" for line in row["unlisted_text"].split("\n")] if "unlisted_text" in row else []
    lines += [f"Committed as {applied.commit[:7]}."] if applied.commit else []
    return Shown(document, "\n".join([*lines, advice]))


def _row(edit: Edit, applied: Applied) -> AppliedRow:
    item = edit.item
    row = AppliedRow(item_id=item.id, alias=item.alias, path=edit.path, written=edit.span is not None)
    if not item.alias or not set(item.coverage) <= set(applied.view.state.shown.get(item.id, ())):
        # Nobody has been shown this code, and it is about to be run.
        row["untrusted"], row["unlisted_text"] = True, b"\n".join(edit.suggested.lines).decode()
    return row
