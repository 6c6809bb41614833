"""Submit, remind and delete. Each is one transaction, which also holds its deliveries."""

import time
from contextlib import suppress

import sqlalchemy as sa

from gh_address_cr import PROGRAM
from gh_address_cr.api import Change, Failure, FailureKind, Snapshot
from gh_address_cr_service.config import Config
from gh_address_cr_service.lanes import delivery, records
from gh_address_cr_service.lanes.records import Assignment, Submission, changing, load_thread, say, update_submission
from gh_address_cr_service.lanes.reports import checked_note, deleted
from gh_address_cr_service.lanes.rounds import Version, note_round
from gh_address_cr_service.lanes.routing import Routing, not_open, target_of
from gh_address_cr_service.lanes.rules import Route, login_of
from gh_address_cr_service.lanes.tool import NEEDS_REVIEW
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import assignments, submissions


def submit(service: Service, routing: Routing, submitter: str) -> tuple[Submission, bool]:
    """The pull request's submission, and whether it is new."""
    if refusal := routing.refusal:
        raise refusal
    target, change, config = routing.target, routing.change, service.config
    courier = delivery.Courier(service, [str(route.reviewer) for route in routing.assigned])
    with changing(service) as connection:
        if existing := records.find_submission(service, target):
            return existing, False
        row = {
            "key": target.key,
            "repository": routing.home.key,
            "name": routing.repository_name,
            "number": target.number,
            "url": change.target.url,
            "title": change.title,
            "author": change.author or "",
            "forge_status": forge_status(change),
            "submitter": submitter,
            "status": NEEDS_REVIEW,
            "round": 1,
            **dict.fromkeys(("created_at", "updated_at"), time.time()),
        }
        number = connection.execute(submissions.insert().values(row).returning(submissions.c.id)).scalar_one()
        note_round(connection, number, 1, routing.version)
        for route in routing.assigned:
            assignment = _assign(connection, config, number, route)
            courier.request(connection, assignment, change, 1, submitter)
    return load_thread(service, assignment.id)[0], True


def remind(service: Service, submission: Submission, person: str, note: str = "") -> Submission:
    """Start the round after that of *submission*, unless somebody has just done so."""
    start_round(service, submission, read_for_round(service, submission), person, note)
    return _reloaded(service, submission)


def read_for_round(service: Service, submission: Submission) -> tuple[Change, Version | None]:
    """A diff that cannot be read whole stops no round. Later ones are then not compared with it."""
    try:
        snapshot = refresh(service, submission)
    except Failure as failure:
        message = f"{submission} cannot be read, so no round was started. {failure.message}"
        raise Failure(
            "PULL_REQUEST_UNREADABLE", message, failure.remedy, kind=failure.kind, waiting_on=failure.waiting_on
        ) from failure
    change = snapshot.change
    with suppress(Failure):
        if (diff := service.setup.app.provider(change.target.repository.provider).diff(snapshot)).complete:
            return change, Version.of(change, diff)
    return change, None


def start_round(
    service: Service, submission: Submission, read: tuple[Change, Version | None], person: str, note: str
) -> bool:
    """False if somebody else has started it since *submission* was loaded."""
    (change, version), note, round = read, checked_note(note), submission.round + 1
    check_owner(submission, person)  # Only now, since a forge that is down cannot say who is calling either.
    if change.state != "open":
        raise not_open(change)
    courier = delivery.Courier(service, [each.reviewer for each in submission.assignments], submission.assignments)
    with changing(service) as connection:
        if (current := _reloaded(service, submission)).is_deleted:
            raise deleted(submission)
        if current.round != submission.round:
            return False
        update_submission(connection, submission.id, round=round)
        if version:
            note_round(connection, submission.id, round, version)
        for assignment in current.assignments:
            courier.request(connection, assignment, change, round, person, note)
    return True


def delete(service: Service, submission: Submission, person: str) -> Submission:
    """The threads stay, and can be read."""
    with changing(service) as connection:
        check_owner(submission := _reloaded(service, submission), person)
        update_submission(connection, submission.id, is_deleted=True)
        for assignment in submission.assignments:
            say(connection, assignment.id, submission.round, "notice", PROGRAM, f"{person} deleted the submission.")
    return _reloaded(service, submission)


def refresh(service: Service, submission: Submission) -> Snapshot:
    """Read the pull request, and note how it stands, or that it cannot be read."""
    try:
        target = target_of(service, submission.url)
        snapshot = service.setup.app.provider(target.repository.provider).read(target)
    except Failure:
        with changing(service) as connection:
            update_submission(connection, submission.id, forge_status="unreadable")
        raise
    change = snapshot.change
    if (forge_status(change), change.title) != (submission.forge_status, submission.title):
        with changing(service) as connection:
            update_submission(connection, submission.id, forge_status=forge_status(change), title=change.title)
    return snapshot


def forge_status(change: Change) -> str:
    return "draft" if change.is_draft and change.state == "open" else change.state


def _assign(connection: sa.Connection, config: Config, submission: int, route: Route) -> Assignment:
    name, lane = str(route.reviewer), route.lane
    reviewer = delivery.reviewer_named(config, name)
    new = assignments.insert().values(
        submission=submission,
        lane=lane.name,
        reviewer=name,
        login=login_of(name),
        kind=delivery.kind_of(reviewer),
        runner=records.runner_of(reviewer),
        instructions=lane.instructions,
        routed=route.reasons,
        status=NEEDS_REVIEW,
    )
    return Assignment(**connection.execute(new.returning(assignments)).one()._asdict())


def check_owner(submission: Submission, person: str) -> None:
    if not submission.is_owned_by(person):
        message = f"Only the author of {submission} or its submitter can remind or delete, and {person} is neither."
        remedy = "Say who you are with --as NAME."
        raise Failure("NOT_THE_SUBMITTER", message, remedy, kind=FailureKind.NO_PERMISSION, waiting_on="lanes")
    if submission.is_deleted:
        raise deleted(submission)


def _reloaded(service: Service, submission: Submission) -> Submission:
    return load_thread(service, submission.assignments[0].id)[0]
