"""The page Thread, and what people do on it."""

import time

from flask import Blueprint, g, request
from werkzeug import Response

from gh_address_cr.api import Failure
from gh_address_cr_service.lanes import flow, handover, records, reports
from gh_address_cr_service.lanes.briefing import read_briefing
from gh_address_cr_service.lanes.delivery import HOW_TO_REPORT
from gh_address_cr_service.lanes.records import Assignment, Submission
from gh_address_cr_service.web.actions import action, ask_first, refuse_fields
from gh_address_cr_service.web.outcomes import Outcome
from gh_address_cr_service.web.patience import from_forge
from gh_address_cr_service.web.views import own_address, page, the_service
from gh_address_cr_service.web.wording import in_page_words

blueprint = Blueprint("threads", __name__, url_prefix="/threads/<int:number>")

_JUST_NOW_SECONDS = 60


@blueprint.get("")
def thread(number: int) -> Response:
    service = the_service()
    revision = records.revision(service)
    submission, assignment = records.load_thread(service, number)
    may_hand_over = assignment.is_abandoned and handover.may_hand_over(service, submission, assignment, g.person.name)
    return page(
        "thread.html",
        revision=revision,
        submission=submission,
        assignment=assignment,
        messages=records.conversation(service, number),
        how_to_report=HOW_TO_REPORT,
        successors=handover.successors(service, submission, assignment) if may_hand_over else None,
        **({} if "Live-Update" in request.headers else _forges_part(submission, assignment)),
    )


@blueprint.post("/report")
@action
def report(number: int) -> Outcome:
    status, note = request.form.get("status", ""), _note("note")
    receipt = reports.report(the_service(), number, _round(), g.person.name, status, note)
    return Outcome(done=f"You reported {receipt['status_label']} on round {receipt['round']}.", sent="note")


@blueprint.post("/remind")
@action
def remind(number: int) -> Outcome:
    service, note = the_service(), _note("reminder")
    submission, _ = records.load_thread(service, number)
    flow.check_owner(submission, g.person.name)
    ask_first(_doubt_about_reminding(submission))
    start = from_forge(lambda: flow.read_for_round(service, submission))
    ask_first(_doubt_about_reminding(records.load_thread(service, number)[0]))  # The forge may have taken a while.
    if not flow.start_round(service, submission, start, g.person.name, note):
        return Outcome(problem="Another reminder came first, so yours was not sent.", status=409)
    done = f"Round {submission.round + 1} of {submission} has begun."
    if back := request.form.get("back"):  # It came from the table.
        return Outcome(done=done, goal=own_address(back))
    return Outcome(done=done, sent="reminder")


@blueprint.post("/delete")
@action
def delete(number: int) -> Outcome:
    submission, _ = records.load_thread(the_service(), number)
    if not submission.is_deleted:
        flow.delete(the_service(), submission, g.person.name)
    return Outcome(done="The submission is deleted. Its threads stay.")


@blueprint.post("/hand-over")
@action
def hand_over(number: int) -> Outcome:
    taken = handover.hand_over(the_service(), number, g.person.name, request.form.get("successor", ""))
    return Outcome(done=f"{taken.reviewer} now reviews the lane {taken.lane}.")


def _forges_part(submission: Submission, assignment: Assignment) -> dict[str, object]:
    """The thread can be read and answered without it."""
    service = the_service()
    try:
        return {"briefing": from_forge(lambda: read_briefing(service, submission, assignment))}
    except Failure as failure:
        return {"unread": in_page_words(failure)}


def _doubt_about_reminding(submission: Submission) -> str:
    doubts = []
    if approvals := submission.approvals:
        names = ", ".join(f"{each.reviewer} ({each.lane})" for each in approvals)
        doubts.append(f"A new round withdraws the approval of {names}.")
    if submission.round != _round() or _has_only_just_begun(submission):
        doubts.append(f"Round {submission.round} has only just begun.")
    return " ".join((*doubts, f"Start round {submission.round + 1}?")) if doubts else ""


def _has_only_just_begun(submission: Submission) -> bool:
    """By a reminder, and nothing has been said since."""
    latest = [records.conversation(the_service(), each.id)[-1] for each in submission.assignments]
    just_now = time.time() - _JUST_NOW_SECONDS
    return submission.round > 1 and all(each.kind == "request" and each.created_at > just_now for each in latest)


def _note(field: str) -> str:
    try:
        return reports.checked_note(request.form.get(field, ""))
    except Failure as failure:
        raise refuse_fields({field: in_page_words(failure)}) from failure


def _round() -> int:
    return request.form.get("round", 0, type=int)
