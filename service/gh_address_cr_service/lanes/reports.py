"""The one way in which a lane's status changes: a report by its reviewer, for the current round."""

from typing import Any

import jwt
import sqlalchemy as sa

from gh_address_cr.api import Failure, FailureKind, bad_input, redact
from gh_address_cr_service.lanes.records import Assignment, Submission, changing, load_thread, say, update_assignment
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.lanes.tool import LABELS, status_in
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import lane_state

LONGEST_NOTE = 10_000


def report(service: Service, thread: int, round: int, reviewer: str, status: str, note: str = "") -> dict[str, Any]:
    """Returns the receipt."""
    status, note = status_in({"status": status}), checked_note(note)
    with changing(service) as connection:
        submission, assignment = load_thread(service, thread)
        check_reviewer(submission, assignment, reviewer, round)
        is_repeat = assignment.status == status and note in ("", assignment.reason)
        if not is_repeat:
            record_report(connection, assignment, round, status, note)
    return {
        "url": submission.url,
        "thread": thread,
        "lane": assignment.lane,
        "reviewer": assignment.reviewer,
        "round": round,
        "status": status,
        "status_label": LABELS[status],
        "repeated": is_repeat,
    }


def record_report(connection: sa.Connection, assignment: Assignment, round: int, status: str, note: str) -> None:
    update_assignment(connection, assignment, status=status, reason=note)
    say(connection, assignment.id, round, "report", assignment.reviewer, note, status)


def check_reviewer(submission: Submission, assignment: Assignment, reviewer: str, round: int) -> None:
    if login_of(reviewer) != assignment.login:
        message = f"The lane {assignment.lane} is assigned to {assignment.reviewer}, and not to {reviewer}."
        raise Failure(
            "NOT_THE_REVIEWER",
            message,
            "Only its reviewer can report.",
            kind=FailureKind.NO_PERMISSION,
            waiting_on="lanes",
        )
    if submission.is_deleted:
        raise deleted(submission)
    if round != submission.round:
        message = f"This report is for round {round}, and {submission} is in round {submission.round}."
        raise Failure("STALE_ROUND", message, "Review the current request, and report on that.", waiting_on="lanes")


def checked_note(note: str) -> str:
    if len(note := redact(note.replace("\r\n", "\n").strip())) > LONGEST_NOTE:
        raise bad_input("NOTE_TOO_LONG", f"A note has at most {LONGEST_NOTE:,} characters.", "Shorten it.")
    return note


def deleted(submission: Submission) -> Failure:
    message = f"This submission of {submission} has been deleted."
    return Failure("SUBMISSION_DELETED", message, "A new submission gets new threads.", waiting_on="lanes")


def assignment_token(service: Service, assignment: Assignment, round: int) -> str:
    return jwt.encode({"thread": assignment.id, "round": round, "sub": assignment.login}, _secret(service), "HS256")


def report_with_token(service: Service, token: str, status: str, note: str = "") -> dict[str, Any]:
    try:
        claims = jwt.decode(token.strip(), _secret(service), ["HS256"])
    except jwt.PyJWTError, IndexError, UnicodeError:
        message = "The assignment's token was not signed by this service."
        raise Failure("INVALID_ASSIGNMENT", message, "Pass it on unchanged.", waiting_on="lanes") from None
    return report(service, claims["thread"], claims["round"], claims["sub"], status, note)


def _secret(service: Service) -> jwt.Key:
    """There is one from the first submission on."""
    return jwt.Key.load(service.database.rows(sa.select(lane_state.c.secret))[0].secret, "HS256")
