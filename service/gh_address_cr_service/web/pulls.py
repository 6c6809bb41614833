"""The pages of the lanes: Pull requests, Submit and Thread."""

from collections.abc import Callable

import attrs
import sqlalchemy as sa
from flask import Blueprint, g, redirect, request, url_for
from werkzeug import Response

from gh_address_cr.api import Failure, redact
from gh_address_cr_service.lanes import flow, records, reports, routing
from gh_address_cr_service.lanes.filters import Filter
from gh_address_cr_service.lanes.records import count_submissions
from gh_address_cr_service.lanes.tool import LABELS, NEEDS_REVIEW
from gh_address_cr_service.tables import submissions
from gh_address_cr_service.web.views import PAGE_SIZE, Pager, go_back, page, status_of, the_service

blueprint = Blueprint("pulls", __name__)


@blueprint.get("/")
def table() -> Response:
    service, given = the_service(), request.args
    revision = records.revision(service)  # Before the rows, so that no change falls between the two.
    plain = {name: given.get(name, "").strip() for name in ("status", "reviewer", "repository", "forge")}
    wanted = Filter(**plain, text=given.get("q", "").strip()[:200], deleted=bool(given.get("deleted")))
    queue = Filter(status=NEEDS_REVIEW, reviewer=g.person.name, forge="open")
    counts = {status: count_submissions(service, attrs.evolve(wanted, status=status)) for status in LABELS}
    counts = {"": count_submissions(service, attrs.evolve(wanted, status="")), **counts}
    pager = Pager.of(counts.get(wanted.status, 0))
    return page(
        "pulls.html",
        revision=revision,
        wanted=wanted,
        pager=pager,
        submissions=records.list_submissions(service, wanted, limit=PAGE_SIZE, skip=pager.rows.start),
        counts=counts,
        queued=count_submissions(service, queue),
        is_queue=wanted == queue,
        is_filtered=wanted != Filter(),
        repositories=sorted(row.name for row in service.database.rows(sa.select(submissions.c.name).distinct())),
        forge_statuses=records.FORGE_STATUSES,
    )


@blueprint.route("/submit", methods=["GET", "POST"])
def submit() -> Response:
    """The first post shows the routing. The second confirms it, unless it has changed in between."""
    service, url = the_service(), request.values.get("url", "").strip()
    if request.method != "POST":
        return page("submit.html", url=url)
    try:
        target = routing.target_of(service, url)
        if existing := records.find_submission(service, target):
            return page("submit.html", url=url, existing=existing)
        found = routing.preview(service, target)
        if (confirmed := request.form.get("confirm")) == found.fingerprint:
            flow.submit(service, found, g.person.name)
            return redirect(url_for("pulls.table"), 303)
    except Failure as failure:
        return page("submit.html", status_of(failure), url=url, problem=redact(str(failure)))
    problem = confirmed and "The routing has changed since you saw it. Check it, and confirm again."
    return page("submit.html", url=url, routing=found, problem=problem)


@blueprint.get("/threads/<int:number>")
def thread(number: int, failure: Failure | None = None) -> Response:
    service = the_service()
    revision = records.revision(service)
    submission, assignment = records.load_thread(service, number)
    return page(
        "thread.html",
        status_of(failure) if failure else 200,
        revision=revision,
        submission=submission,
        assignment=assignment,
        messages=records.conversation(service, number),
        problem=failure and redact(str(failure)),
    )


@blueprint.post("/threads/<int:number>/report")
def report(number: int) -> Response:
    status, note = request.form.get("status", ""), request.form.get("note", "")
    return _act(number, lambda: reports.report(the_service(), number, _round(), g.person.name, status, note))


@blueprint.post("/threads/<int:number>/remind")
def remind(number: int) -> Response:
    """With the form's round, a second click starts no second one."""
    service = the_service()
    seen = attrs.evolve(records.load_thread(service, number)[0], round=_round())
    return _act(number, lambda: flow.remind(service, seen, g.person.name, request.form.get("reminder", "")))


@blueprint.post("/threads/<int:number>/delete")
def delete(number: int) -> Response:
    service = the_service()
    return _act(number, lambda: flow.delete(service, records.load_thread(service, number)[0], g.person.name))


def _round() -> int:
    return request.form.get("round", 0, type=int)


def _act(number: int, action: Callable[[], object]) -> Response:
    try:
        action()
    except Failure as failure:
        return thread(number, failure)
    return go_back(request.form.get("back", ""), url_for("pulls.thread", number=number))
