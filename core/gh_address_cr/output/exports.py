"""Read-only copies of a session's state, for people and scripts. They are never read back."""

from contextlib import suppress

from gh_address_cr.cli.kit import Invocation
from gh_address_cr.ledger.ledger import converter
from gh_address_cr.output import wire
from gh_address_cr.session.session import Session
from gh_address_cr.support.activity import Activity
from gh_address_cr.support.errors import NOT_ELIGIBLE, WAITING, Failure
from gh_address_cr.support.state_files import write_file
from gh_address_cr.support.text import json_text
from gh_address_cr.telemetry.events import record_command


def write_exports(invocation: Invocation, activity: Activity, exit_code: int) -> None:
    session = invocation.session
    if not session or session.dry or not session.ledger.position:
        return
    # Work that remains, or that waits for somebody else, is no failure of the command.
    failed = bool(invocation.failure or invocation.crash) and exit_code not in (NOT_ELIGIBLE, WAITING)
    with suppress(Failure):  # The command has done its work, and said so.
        record_command(session.workspace, invocation.words, activity, failed=failed)
        if session.changed:
            _write_state(session)


def _write_state(session: Session) -> None:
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
    write_file(session.workspace / "session.json", json_text(document))
    write_file(session.workspace / "evidence.jsonl", "".join(lines))
