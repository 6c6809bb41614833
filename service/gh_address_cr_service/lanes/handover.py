"""Gives a lane to a person when its agent has abstained or failed."""

from gh_address_cr import PROGRAM
from gh_address_cr.api import Failure, FailureKind, bad_input
from gh_address_cr_service.lanes.delivery import Courier, kind_of, reviewer_named
from gh_address_cr_service.lanes.people import list_people
from gh_address_cr_service.lanes.records import Assignment, Submission, changing, load_thread, say, update_assignment
from gh_address_cr_service.lanes.reports import deleted
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.service import Service


def successors(service: Service, submission: Submission, assignment: Assignment) -> list[str]:
    """Who can take the lane: its own people, or if it has none, anybody who can sign in. Never the author."""

    def eligible(names: list[str]) -> list[str]:
        people = (name for name in names if kind_of(reviewer_named(service.config, name)) == "person")
        return [name for name in people if login_of(name) != login_of(submission.author)]

    _, watched = service.setup.repositories.get(submission.repository, (None, None))
    lanes = [lane for lane in (watched.lanes if watched else ()) if lane.name == assignment.lane]
    own = eligible([name for lane in lanes for name in lane.reviewers])
    return own or eligible([person.name for person in list_people(service)])


def may_hand_over(service: Service, submission: Submission, assignment: Assignment, person: str) -> bool:
    admins = [each.name for each in list_people(service) if each.is_admin]
    others = map(login_of, (*successors(service, submission, assignment), *admins))
    return submission.is_owned_by(person) or login_of(person) in others


def hand_over(service: Service, thread: int, person: str, successor: str) -> Assignment:
    """The round goes on, so the other lanes keep their status. A repeat changes nothing."""
    courier = Courier(service, [successor])
    with changing(service) as connection:
        submission, assignment = load_thread(service, thread)
        if assignment.kind == "person" and assignment.login == login_of(successor):
            return assignment
        _check(service, submission, assignment, person)
        name = _chosen(successors(service, submission, assignment), successor)
        update_assignment(connection, assignment, reviewer=name, login=login_of(name), kind="person", runner="[]")
        notice = f"{person} handed the lane from {assignment.reviewer} to {name}."
        say(connection, thread, submission.round, "notice", PROGRAM, notice)
        courier.pass_on(connection, submission, assignment, name)
    return load_thread(service, thread)[1]


def _check(service: Service, submission: Submission, assignment: Assignment, person: str) -> None:
    if not may_hand_over(service, submission, assignment, person):
        message = "Only the author, the submitter, an admin or somebody who can take the lane can hand it over."
        raise Failure("NOT_THE_SUBMITTER", message, kind=FailureKind.NO_PERMISSION, waiting_on="lanes")
    if submission.is_deleted:
        raise deleted(submission)
    if submission.has_ended or not assignment.is_abandoned:
        message = "Only an open pull request's lane whose agent has abstained or failed can be handed over."
        raise Failure("LANE_NOT_ABANDONED", message, kind=FailureKind.STALE, waiting_on="lanes")


def _chosen(names: list[str], wanted: str) -> str:
    for name in names:
        if login_of(name) == login_of(wanted):
            return name
    choice = f"Choose from: {', '.join(names)}." if names else "Add a person to its reviewers first."
    raise bad_input("INVALID_NAME", f"{wanted[:100]!r} cannot take this lane. {choice}")
