"""What a use case leaves in the workspace, by any route: its timings, and read-only copies of the state."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from typing import Concatenate, Literal, TypedDict

from gh_address_cr.ledger.ledger import converter
from gh_address_cr.model.decisions import Word
from gh_address_cr.session.session import Session
from gh_address_cr.support.activity import Activity, recording
from gh_address_cr.support.errors import NOT_ELIGIBLE, WAITING, Failure
from gh_address_cr.support.state_files import write_file
from gh_address_cr.support.text import json_text
from gh_address_cr.timing.events import record_command

type UseCase[**P, R] = Callable[Concatenate[Session, P], R]


class SessionExport(TypedDict):
    """session.json in the workspace. It is a copy, and is never read back."""

    schema_version: Literal["session_export.v1"]
    repo: str
    pr_number: str
    url: str
    active: bool
    aliases: dict[str, str]
    decisions: dict[str, Word]
    open_findings: list[str]


def use_case[**P, R](name: str) -> Callable[[UseCase[P, R]], UseCase[P, R]]:
    """Record each call as the command *name*, unless it is a part of another use case."""

    def decorate(function: UseCase[P, R]) -> UseCase[P, R]:
        @wraps(function)
        def recorded(session: Session, /, *args: P.args, **kwargs: P.kwargs) -> R:
            if session.in_use:
                return function(session, *args, **kwargs)
            with _using(session, name):
                return function(session, *args, **kwargs)

        return recorded

    return decorate


def record_use(session: Session, words: Sequence[str], activity: Activity, error: BaseException | None) -> None:
    """It never fails, since the work is done."""
    if session.dry or not session.ledger.position:
        return
    # Work that remains, or that waits for somebody else, is no failure of the command.
    is_waiting = isinstance(error, Failure) and error.exit_code in (NOT_ELIGIBLE, WAITING)
    with suppress(Failure):
        record_command(session.workspace, words, activity, failed=error is not None and not is_waiting)
        if session.changed:
            _export(session)
            session.changed = False


@contextmanager
def _using(session: Session, name: str) -> Iterator[None]:
    error = None
    with recording() as activity:
        session.in_use = True
        try:
            yield
        except BaseException as raised:
            error = raised
            raise
        finally:
            session.in_use = False
            record_use(session, [name], activity, error)


def _export(session: Session) -> None:
    """These files are for people and scripts. They are never read back."""
    state, target = session.ledger.state, session.target
    answers = state.published | state.unpublished
    document: SessionExport = {
        "schema_version": "session_export.v1",
        "repo": target.repository.name,
        "pr_number": target.number,
        "url": target.url,
        "active": state.active,
        "aliases": state.aliases,
        "decisions": {item: answer.decision.word for item, answer in answers.items()},
        "open_findings": [finding for finding in state.findings if finding not in answers],
    }
    lines = (json_text(converter.unstructure(answer)) + "\n" for answer in answers.values())
    write_file(session.workspace / "session.json", json_text(document))
    write_file(session.workspace / "evidence.jsonl", "".join(lines))
