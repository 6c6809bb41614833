"""Read-only copies of a session's state, for people and scripts. They are never read back."""

from contextlib import suppress

from gh_address_cr.activity import Activity
from gh_address_cr.cli import wire
from gh_address_cr.cli.kit import Invocation
from gh_address_cr.errors import Failure
from gh_address_cr.ledger.ledger import converter
from gh_address_cr.state_files import write_file
from gh_address_cr.text import json_text


def write_exports(invocation: Invocation, activity: Activity, exit_code: int) -> None:
    session = invocation.session
    if not session or session.dry or not session.changed:
        return
    state = session.ledger.state
    answers = state.published | state.unpublished
    document = {
        "schema_version": "session_export.v1",
        **wire.names(session.target),
        "url": session.target.url,
        "active": state.active,
        "aliases": state.aliases,
        "decisions": {item: answer.decision.word for item, answer in answers.items()},
        "open_findings": [finding for finding in state.findings if finding not in answers],
    }
    lines = (json_text(converter.unstructure(answer)) + "\n" for answer in answers.values())
    with suppress(Failure):  # The command has done its work, and said so.
        write_file(session.workspace / "session.json", json_text(document))
        write_file(session.workspace / "evidence.jsonl", "".join(lines))
