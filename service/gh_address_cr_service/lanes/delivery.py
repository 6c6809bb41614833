"""Takes each round's request to its reviewer. The thread gets it at once, and a durable job does the rest."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property

import attrs
import sqlalchemy as sa

from gh_address_cr import PROGRAM
from gh_address_cr.api import Change, Failure
from gh_address_cr_service.budget import Capped, repository_budget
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
from gh_address_cr_service.logs import explain, log
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import assignments, submissions
lazy from gh_address_cr_service.jobs import SERIAL, SHARED, Job, Jobs, backoff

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
        say(connection, assignment.id, round, "request", sender, _request_text(assignment, change, round, sender, note))
        self._send(connection, assignment, round)

    def pass_on(self, connection: sa.Connection, submission: Submission, assignment: Assignment, person: str) -> None:
        """Send the current round's request to the *person* who has taken over from an agent."""
        taken = attrs.evolve(assignment, kind="person", reviewer=person)
        self._send(connection, taken, submission.round)

    def _send(self, connection: sa.Connection, assignment: Assignment, round: int) -> None:
        is_due = assignment.kind != "person" or reviewer_named(self._config, assignment.reviewer).notify_url
        delivery = "pending" if is_due else "delivered"
        update_assignment(connection, assignment, status=NEEDS_REVIEW, reason="", delivery=delivery, error="")
        if self._jobs and is_due:
            _enqueue(self._jobs, connection, assignment, round)


def resume_capped(service: Service, repository: str) -> None:
    """Deliver again what a daily cap has held back, once the repository has more to spend."""
    budget = repository_budget(service, repository)
    is_held = (assignments.c.delivery == "capped") & (assignments.c.too_few < budget.tokens_left)
    query = sa.select(assignments.c.id).join(submissions, submissions.c.id == assignments.c.submission)
    query = query.where(is_held, submissions.c.repository == repository, ~submissions.c.is_deleted)
    for row in () if budget.reached else service.database.rows(query):
        Errand(service, row.id).resume()


class Errand:
    """One round's delivery to one reviewer. Once the round is over, it changes nothing."""

    def __init__(self, service: Service, thread: int, round: int | None = None) -> None:
        self.submission, self.assignment = load_thread(service, thread)
        self.service, self.round = service, round or self.submission.round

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

    def resume(self) -> None:
        def enqueue(connection: sa.Connection, now: Assignment) -> None:
            update_assignment(connection, now, delivery="pending", error="")
            _enqueue(self.service.jobs, connection, now, self.round)

        self._change(enqueue)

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
            _enqueue(self.service.jobs, connection, now, self.round, attempt + (not is_stopping), delay)

        def hold(connection: sa.Connection, now: Assignment) -> None:
            update_assignment(
                connection, now, delivery="capped", error=error, too_few=failure.details.get("too_few", 0)
            )

        is_final = not is_stopping and (isinstance(failure, Final) or attempt >= _MOST_ATTEMPTS)
        if self._change(hold if isinstance(failure, Capped) else give_up if is_final else retry) and not is_stopping:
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


def _enqueue(
    jobs: Jobs, connection: sa.Connection, assignment: Assignment, round: int, attempt: int = 1, delay: float = 0
) -> None:
    """Agents take their turn among the repository's reviews, so that no notification waits behind them."""
    repository = connection.scalars(sa.select(submissions.c.repository).filter_by(id=assignment.submission)).one()
    key, queue = (f"thread/{assignment.id}", SERIAL) if assignment.kind == "person" else (repository, SHARED)
    jobs.enqueue(connection, Job.DELIVERY, assignment.id, round, attempt, key=key, queue=queue, delay=delay)


def _request_text(assignment: Assignment, change: Change, round: int, sender: str, note: str) -> str:
    again = " again" if round > 1 else ""
    parts = [
        f"Please review {change.target}{again} for the lane {assignment.lane}, at commit {change.head[:7]}."
        f"\n{change.target.url}",
        assignment.instructions and f"Instructions: {assignment.instructions}",
        note and f"From {sender}: {note}",
    ]
    if assignment.kind == "command":
        parts.append(f"{HOW_TO_REPORT} {STATUS_TOOL['description']}")
        parts.append(f"Its input schema: {json.dumps(STATUS_TOOL['inputSchema'])}")
    return "\n\n".join(filter(None, parts))
