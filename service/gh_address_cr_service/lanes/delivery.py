"""Takes each round's request to its reviewer. The thread gets it at once, and a durable job does the rest."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import attrs
import sqlalchemy as sa

from gh_address_cr import PROGRAM
from gh_address_cr.api import Change, Failure
from gh_address_cr_service.config import Config, Reviewer
from gh_address_cr_service.lanes.records import (
    Assignment,
    Message,
    Submission,
    changing,
    conversation,
    load_thread,
    say,
    update_assignment,
)
from gh_address_cr_service.lanes.reports import record_report
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.lanes.tool import NEEDS_REVIEW, STATUS_TOOL
from gh_address_cr_service.logs import as_failure, explain, log
from gh_address_cr_service.service import Service
lazy from gh_address_cr_service.jobs import SHARED, backoff
lazy from gh_address_cr_service.lanes.reviewers import WAYS

HOW_TO_REPORT = f"Report with the tool {STATUS_TOOL['name']}."
_MOST_ATTEMPTS = 8
_LONGEST_FIRST_WAIT = 10


class Final(Failure):
    """A fault that another try would not mend, or would pay for twice."""


def reviewer_named(config: Config, name: str) -> Reviewer:
    return next((each for key, each in config.reviewers.items() if login_of(key) == login_of(name)), Reviewer())


def kind_of(reviewer: Reviewer) -> str:
    return "model" if reviewer.model else "command" if reviewer.command else "person"


class Courier:
    """Make it before the transaction. It loads the queue only if one of the reviewers needs more than the thread."""

    def __init__(self, service: Service, names: Sequence[str], assigned: Sequence[Assignment] = ()) -> None:
        self._config = service.config
        has_agent = any(each.kind != "person" for each in assigned)
        has_section = any(reviewer_named(self._config, name) != Reviewer() for name in names)
        self._jobs = service.jobs if has_agent or has_section else None

    def request(
        self, connection: sa.Connection, assignment: Assignment, change: Change, round: int, sender: str, note: str = ""
    ) -> None:
        say(connection, assignment.id, round, "request", sender, _request_text(assignment, change, round, note))
        self._send(connection, assignment, round, change.target.repository.key)

    def pass_on(self, connection: sa.Connection, submission: Submission, assignment: Assignment, person: str) -> None:
        """Send the current round's request to the *person* who has taken over from an agent."""
        taken = attrs.evolve(assignment, kind="person", reviewer=person)
        self._send(connection, taken, submission.round, submission.repository)

    def _send(self, connection: sa.Connection, assignment: Assignment, round: int, repository: str) -> None:
        is_due = assignment.kind != "person" or reviewer_named(self._config, assignment.reviewer).notify_url
        delivery = "pending" if is_due else "delivered"
        update_assignment(connection, assignment, status=NEEDS_REVIEW, reason="", delivery=delivery, error="")
        if self._jobs and is_due:
            self._jobs.enqueue(connection, deliver, assignment.id, round, 1, **_queue(assignment, repository))


def deliver(service: Service, thread: int, round: int, attempt: int) -> None:
    """The job."""
    errand = Errand(service, thread, round)
    if errand.is_superseded() or errand.assignment.delivery in ("delivered", "failed"):
        return
    try:
        if errand.assignment.status == NEEDS_REVIEW:
            WAYS[errand.assignment.kind](errand)
        else:  # The report came before a crash, or before the notification.
            errand.finish()
    except Exception as error:
        errand.fail(as_failure(error), attempt)


class Errand:
    """One round's delivery to one reviewer. Once the round is over, it changes nothing."""

    def __init__(self, service: Service, thread: int, round: int) -> None:
        self.service, self.round = service, round
        self.submission, self.assignment = load_thread(service, thread)

    @cached_property
    def messages(self) -> list[Message]:
        return conversation(self.service, self.assignment.id)

    @cached_property
    def request(self) -> Message:
        return next(each for each in self.messages if (each.kind, each.round) == ("request", self.round))

    def document(self) -> dict[str, object]:
        """The request, as an agent or a `notify_url` gets it."""
        submission, assignment = self.submission, self.assignment
        return {
            "id": f"thread-{assignment.id}-round-{self.round}",
            "text": self.request.body,
            **{name: getattr(submission, name) for name in ("url", "title", "author", "submitter")},
            **{name: getattr(assignment, name) for name in ("lane", "reviewer", "instructions")},
            "thread": assignment.id,
            "round": self.round,
        }

    def is_superseded(self) -> bool:
        submission = load_thread(self.service, self.assignment.id)[0]
        return submission.is_deleted or submission.round != self.round

    def is_cancelled(self) -> bool:
        return self.service.stopping.is_set() or self.is_superseded()

    def start(self) -> None:
        self._change(lambda connection, now: update_assignment(connection, now, delivery="running"))

    def finish(self, *, review: str = "", notice: str = "", status: str = "", reason: str = "") -> None:
        """*reason* says why the lane still needs review, if it does."""

        def store(connection: sa.Connection, now: Assignment) -> None:
            update_assignment(connection, now, delivery="delivered", error="")
            self._tell(connection, review, notice)
            if status:
                record_report(connection, now, self.round, status, "")
            elif reason and now.status == NEEDS_REVIEW:
                update_assignment(connection, now, reason=reason)
                self._tell(connection, "", f"The lane still needs review. {reason}")

        self._change(store)
        log("delivered", pull=self.submission.url, lane=self.assignment.lane, round=self.round)

    def fail(self, failure: Failure, attempt: int) -> None:
        error, is_stopping = explain(failure), self.service.stopping.is_set()

        def give_up(connection: sa.Connection, now: Assignment) -> None:
            update_assignment(connection, now, delivery="failed", error=error)
            notice = f"Delivery failed. {error} A reminder tries again."
            self._tell(connection, failure.details.get("output", ""), notice)

        def retry(connection: sa.Connection, now: Assignment) -> None:
            state = {"delivery": "pending"} if is_stopping else {"delivery": "retrying", "error": error}
            update_assignment(connection, now, **state)
            delay = 0 if is_stopping else backoff(attempt, min(self.service.config.poll_seconds, _LONGEST_FIRST_WAIT))
            place, next_attempt = _queue(now, self.submission.repository), attempt + (not is_stopping)
            self.service.jobs.enqueue(connection, deliver, now.id, self.round, next_attempt, delay=delay, **place)

        is_final = not is_stopping and (isinstance(failure, Final) or attempt >= _MOST_ATTEMPTS)
        if self._change(give_up if is_final else retry) and not is_stopping:
            log("delivery_failed", "error", pull=self.submission.url, lane=self.assignment.lane, error=error)

    def _tell(self, connection: sa.Connection, review: str, notice: str) -> None:
        for kind, author, body in (("review", self.assignment.reviewer, review), ("notice", PROGRAM, notice)):
            if body:
                say(connection, self.assignment.id, self.round, kind, author, body)

    def _change(self, action: Callable[[sa.Connection, Assignment], None]) -> bool:
        with changing(self.service) as connection:
            if self.is_superseded():
                return False
            action(connection, load_thread(self.service, self.assignment.id)[1])
        return True


def _queue(assignment: Assignment, repository: str) -> dict[str, Any]:
    """Agents take their turn among the reviews, so that no notification waits behind them."""
    return {"key": f"thread/{assignment.id}"} if assignment.kind == "person" else {"key": repository, "queue": SHARED}


def _request_text(assignment: Assignment, change: Change, round: int, note: str) -> str:
    again = " again" if round > 1 else ""
    parts = [
        f"Please review {change.target}{again} for the lane {assignment.lane}, at commit {change.head[:7]}."
        f"\n{change.target.url}",
        assignment.instructions and f"Instructions: {assignment.instructions}",
        note and f"From the submitter: {note}",
    ]
    if assignment.kind == "command":
        parts.append(f"{HOW_TO_REPORT} {STATUS_TOOL['description']}")
        parts.append(f"Its input schema: {json.dumps(STATUS_TOOL['inputSchema'])}")
    return "\n\n".join(filter(None, parts))
