"""The pages Pull requests and Submit."""

import attrs
import sqlalchemy as sa
from flask import Blueprint, g, request, url_for
from werkzeug import Response

from gh_address_cr.api import Failure
from gh_address_cr_service.lanes import flow, records, routing
from gh_address_cr_service.lanes.filters import Filter
from gh_address_cr_service.lanes.records import count_submissions
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.lanes.tool import LABELS
from gh_address_cr_service.tables import assignments, submissions
from gh_address_cr_service.web.actions import action
from gh_address_cr_service.web.outcomes import Outcome
from gh_address_cr_service.web.patience import from_forge
from gh_address_cr_service.web.views import PAGE_SIZE, Pager, page, status_of, the_service
from gh_address_cr_service.web.wording import in_page_words

blueprint = Blueprint("pulls", __name__)


@blueprint.get("/")
def table() -> Response:
    service, wanted = the_service(), _wanted()
    revision = records.revision(service)  # Before the rows, so that no change falls between the two.
    counts = {each: count_submissions(service, attrs.evolve(wanted, status=each, queue="")) for each in ("", *LABELS)}
    pager = Pager.of(count_submissions(service, wanted) if wanted.queue else counts.get(wanted.status, 0))
    return page(
        "pulls.html",
        revision=revision,
        wanted=wanted,
        pager=pager,
        submissions=records.list_submissions(service, wanted, limit=PAGE_SIZE, skip=pager.rows.start),
        counts=counts,
        queued=count_submissions(service, Filter(queue=g.person.name)),
        is_filtered=attrs.evolve(wanted, queue="") != Filter(),
        repositories=_all_of(submissions.c.name),
        reviewers=_all_of(assignments.c.login),
        forge_statuses=records.FORGE_STATUSES,
    )


@blueprint.get("/submit")
def preview() -> Response:
    service, url = the_service(), g.outcome.text("url", request.args.get("url", "")).strip()
    if not url:
        return page("submit.html", url=url)
    try:
        target = routing.target_of(service, url)
        if existing := records.find_submission(service, target):
            return page("submit.html", url=url, existing=existing)
        return page("submit.html", url=url, routing=from_forge(lambda: routing.preview(service, target)))
    except Failure as failure:
        return page("submit.html", status_of(failure), url=url, error=in_page_words(failure))


@blueprint.post("/submit")
@action
def submit() -> Outcome:
    """It confirms the routing that was shown, unless that has changed since."""
    service = the_service()
    target = routing.target_of(service, request.form.get("url", ""))
    if not (submission := records.find_submission(service, target)):
        found = from_forge(lambda: routing.preview(service, target))
        if request.form.get("confirm") != found.fingerprint:
            return Outcome(problem="The routing has changed since you saw it. Check it, and confirm again.", status=409)
        submission, _ = flow.submit(service, found, g.person.name)
    if login_of(submission.submitter) != g.person.name:
        return Outcome()  # The page says who was first.
    reviewers = ", ".join(each.reviewer for each in submission.assignments)
    return Outcome(done=f"{submission} is submitted to {reviewers}.", goal=url_for("pulls.table"))


def _wanted() -> Filter:
    given = {name: text.strip()[:200] for name, text in request.args.items()}
    return Filter(
        **{name: given.get(name, "") for name in ("status", "repository", "forge")},
        reviewer_part=given.get("reviewer", ""),
        queue=g.person.name if given.get("queue") else "",
        text=given.get("q", ""),
        deleted=bool(given.get("deleted")),
    )


def _all_of(column: sa.ColumnElement[str]) -> list[str]:
    return sorted(row[0] for row in the_service().database.rows(sa.select(column).distinct()))
