"""Submissions, assignments and their threads, as they are stored."""

import json
import secrets
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import attrs
import sqlalchemy as sa

from gh_address_cr.api import FailureKind, Target, bad_input, redact
from gh_address_cr_service.config import OwnFile, Reviewer
from gh_address_cr_service.lanes.filters import ENDED, GIVEN_UP, Filter
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.lanes.tool import DONE, NEEDS_REVIEW, WAIT_AUTHOR
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import assignments, lane_state, messages, submissions

DELIVERIES = ("failed", "retrying", "capped", "pending", "running", "delivered")  # The worst is first.
FORGE_STATUSES = ("open", "draft", "merged", "closed", "unreadable")
LONGEST_MESSAGE = 100_000


@attrs.frozen(kw_only=True)
class Assignment:
    id: int
    submission: int
    lane: str
    reviewer: str
    login: str
    kind: Literal["person", "model", "command"]
    runner: str = attrs.field(repr=False)  # The agent's model or command, as it was when it was assigned.
    instructions: str
    status: str
    reason: str  # The reviewer's note, or why an agent left the status alone.
    delivery: str
    error: str
    routed: str  # The rules that matched, one on each line.
    too_few: int = 0  # While it is capped: so many tokens were too few for its review.

    @property
    def is_abandoned(self) -> bool:
        """Whether its agent has abstained or failed, so that no report will come."""
        return self.kind != "person" and self.status == NEEDS_REVIEW and self.delivery in GIVEN_UP

    @property
    def agent_words(self) -> list[str]:
        return [OwnFile(word) if is_own else word for word, is_own in json.loads(self.runner)]


def runner_of(reviewer: Reviewer) -> str:
    words = [reviewer.model] if reviewer.model else reviewer.command or ()
    return json.dumps([(word, isinstance(word, OwnFile)) for word in words])


@attrs.frozen(kw_only=True)
class Submission:
    id: int
    key: str
    repository: str  # Its key.
    name: str  # The repository's.
    number: str
    url: str
    title: str
    author: str
    forge_status: str
    submitter: str
    status: str
    round: int
    is_deleted: bool
    created_at: float
    updated_at: float
    assignments: tuple[Assignment, ...]

    def __str__(self) -> str:
        return f"{self.name}#{self.number}"

    @property
    def delivery(self) -> str:
        return min((each.delivery for each in self.assignments), key=DELIVERIES.index)

    @property
    def has_ended(self) -> bool:
        return self.forge_status in ENDED

    @property
    def approvals(self) -> list[Assignment]:
        return [each for each in self.assignments if each.status == DONE]

    def is_owned_by(self, person: str) -> bool:
        return login_of(person) in (login_of(self.author), login_of(self.submitter))

    def thread_for(self, person: str) -> Assignment:
        """The lane that concerns them most: their own, and for an author, one that waits for them."""
        login, is_owner = login_of(person), self.is_owned_by(person)

        def urgency(lane: Assignment) -> tuple[bool, ...]:
            is_theirs = lane.login == login
            waits_for_owner = is_owner and (lane.status == WAIT_AUTHOR or lane.is_abandoned)
            return is_theirs and lane.status == NEEDS_REVIEW, waits_for_owner, is_theirs

        return max(self.assignments, key=urgency)


@attrs.frozen(kw_only=True)
class Message:
    id: int
    thread: int
    kind: Literal["request", "review", "report", "notice"]
    author: str
    status: str  # Of a report.
    body: str
    round: int
    created_at: float


def count_submissions(service: Service, wanted: Filter) -> int:
    return int(service.database.rows(sa.select(sa.func.count()).where(*wanted.conditions()))[0][0])


def list_submissions(service: Service, wanted: Filter, *, limit: int | None = None, skip: int = 0) -> list[Submission]:
    """Newest first."""
    query = submissions.select().where(*wanted.conditions()).order_by(submissions.c.id.desc())
    return _load(service, query.limit(limit).offset(skip))


def find_submission(service: Service, target: Target) -> Submission | None:
    # The two differ after a repository has been renamed.
    is_it = (submissions.c.key == target.key) | (submissions.c.url == target.url)
    return next(iter(_load(service, submissions.select().where(is_it, ~submissions.c.is_deleted))), None)


def load_thread(service: Service, thread: int) -> tuple[Submission, Assignment]:
    owner = sa.select(assignments.c.submission).filter_by(id=thread).scalar_subquery()
    if not (found := 0 < thread < 2**31 and _load(service, submissions.select().filter_by(id=owner))):
        failure = bad_input("THREAD_NOT_FOUND", f"There is no thread {thread}.", "`lanes list` shows them all.")
        raise failure.but(kind=FailureKind.NOT_FOUND)
    return found[0], next(each for each in found[0].assignments if each.id == thread)


def conversation(service: Service, thread: int) -> list[Message]:
    query = messages.select().filter_by(thread=thread).order_by(messages.c.id)
    return [Message(**row._asdict()) for row in service.database.rows(query)]


def revision(service: Service) -> int:
    return next((row.revision for row in service.database.rows(sa.select(lane_state.c.revision))), 0)


@contextmanager
def changing(service: Service) -> Iterator[sa.Connection]:
    """The transaction of every change to the lanes. They run one at a time, so a read inside one is current."""
    with service.database.transaction("lanes") as connection:
        if not connection.execute(lane_state.update().values(revision=lane_state.c.revision + 1)).rowcount:
            connection.execute(lane_state.insert().values(secret=secrets.token_hex(32), revision=1))
        yield connection


def say(
    connection: sa.Connection, thread: int, round: int, kind: str, author: str, body: str, status: str = ""
) -> None:
    body = redact(body if len(body) <= LONGEST_MESSAGE else f"{body[:LONGEST_MESSAGE]}\n[The rest is cut off.]")
    message = {"thread": thread, "round": round, "kind": kind, "author": author, "body": body, "status": status}
    connection.execute(messages.insert().values(created_at=time.time(), **message))


def update_submission(connection: sa.Connection, submission: int, **values: object) -> None:
    connection.execute(submissions.update().filter_by(id=submission).values(updated_at=time.time(), **values))


def update_assignment(connection: sa.Connection, assignment: Assignment, **values: object) -> None:
    """The pull request waits for its author if any lane does, and is done when all are."""
    connection.execute(assignments.update().filter_by(id=assignment.id).values(values))
    statuses = connection.scalars(sa.select(assignments.c.status).filter_by(submission=assignment.submission))
    update_submission(
        connection, assignment.submission, status=min(statuses, key=(WAIT_AUTHOR, NEEDS_REVIEW, DONE).index)
    )


def _load(service: Service, query: sa.SelectBase) -> list[Submission]:
    """In one query, so that a submission and its assignments are of the same moment."""
    page = query.subquery()
    joined = sa.select(page, assignments).join(assignments, assignments.c.submission == page.c.id)
    outer, inner = submissions.c.keys(), assignments.c.keys()
    found: dict[Sequence[Any], list[Assignment]] = defaultdict(list)
    for row in service.database.rows(joined.order_by(page.c.id.desc(), assignments.c.id)):
        found[row[: len(outer)]].append(Assignment(**dict(zip(inner, row[len(outer) :], strict=True))))
    return [Submission(**dict(zip(outer, row, strict=True)), assignments=tuple(own)) for row, own in found.items()]
