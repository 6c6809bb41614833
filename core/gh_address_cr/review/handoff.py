"""The file handoff: `review` asks for findings, a producer leaves them in a file, and `review` runs again."""

from pathlib import Path
from typing import NamedTuple

from gh_address_cr.ledger.events import Requested
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.inputs import read_input
from gh_address_cr.support.state_files import write_file
from gh_address_cr.support.text import digest, fenced

CONVERTED = "code-review-findings.json"
_JSON, _BLOCKS = "incoming-findings.json", "incoming-findings.md"
_EXAMPLE = "title: Unchecked result\npath: src/app.py\nline: 3\nbody: load() can return None."


class Handed(NamedTuple):
    path: Path
    data: bytes
    digest: str


def handed_over(session: Session) -> Handed | None:
    """The first handoff file with content that has not been ingested."""
    for name in (_JSON, _BLOCKS, CONVERTED):
        path = session.workspace / name
        data = read_input(str(path)) if path.exists() else b""
        if data.decode("utf-8-sig", "replace").strip() and session.ledger.state.handed_over.get(name) != digest(data):
            return Handed(path, data, digest(data))
    return None


def is_reviewed(view: View) -> bool:
    return any(run.head == view.snapshot.change.head for run in view.state.runs.values())


def request_review(session: Session, view: View) -> Path:
    """Ask for a review of this head, and clear what was ingested for an earlier one."""
    folder, change = session.workspace, view.snapshot.change
    if view.state.requested_head != change.head:
        for name in view.state.handed_over:
            write_file(folder / name, "")
        session.ledger.record(Requested(head=change.head))
    for name in (_JSON, _BLOCKS):
        (folder / name).touch()
    steps = (
        f"# Review {change.target} at {change.head}",
        "Review the change, and hand the findings over in one of these ways.",
        f'1. Write JSON to `{folder / _JSON}`: `[{{"title": "…", "body": "…", "path": "src/app.py", "line": 3}}]`,'
        " or `[]` for a clean review.",
        f"2. Write one block for each finding to `{folder / _BLOCKS}`:\n\n{fenced(_EXAMPLE, 'finding')}",
        f"3. Pipe such blocks to `{command(change.target, 'review-to-findings')}`.",
        f"Then run `{command(change.target, 'review')}` again.\n",
    )
    return write_file(folder / "producer-request.md", "\n\n".join(steps))
