"""The pages Tasks and Task."""

from flask import Blueprint, request, url_for
from werkzeug import Response

from gh_address_cr.api import Failure
from gh_address_cr_service.tasks.flow import accept_task, cancel_task, create_task
from gh_address_cr_service.tasks.guard import guard
from gh_address_cr_service.tasks.records import list_tasks, load_task
from gh_address_cr_service.web.actions import action, ask_first, refuse_fields
from gh_address_cr_service.web.outcomes import Outcome
from gh_address_cr_service.web.views import Pager, page, the_service
from gh_address_cr_service.web.wording import in_page_words

blueprint = Blueprint("tasks", __name__, url_prefix="/tasks")

_LONGEST_REQUEST = 10_000


@blueprint.get("")
def table() -> Response:
    found = sorted(list_tasks(the_service()), key=lambda each: (each.state != "accept", -each.id))
    pager = Pager.of(len(found))
    return page("tasks.html", tasks=found[pager.rows], pager=pager)


@blueprint.post("")
@action
def create() -> Outcome:
    """A request that could not run stays in the form, where it can be corrected."""
    service, text = the_service(), request.form.get("text", "").replace("\r\n", "\n").strip()
    if len(text) > _LONGEST_REQUEST:
        raise refuse_fields({"text": f"A request has at most {_LONGEST_REQUEST:,} characters. Shorten it."})
    try:
        guard(text, service.setup)
    except Failure as failure:
        raise refuse_fields({"text": in_page_words(failure)}) from failure
    number = create_task(service, text).id
    return Outcome(done=f"Task {number} is created.", sent="text", goal=url_for("tasks.task", number=number))


@blueprint.get("/<int:number>")
def task(number: int) -> Response:
    return page("task.html", task=load_task(the_service(), number))


@blueprint.post("/<int:number>/accept")
@action
def accept(number: int) -> Outcome:
    accept_task(the_service(), number)
    return Outcome(done=f"Task {number} is accepted.")


@blueprint.post("/<int:number>/cancel")
@action
def cancel(number: int) -> Outcome:
    if load_task(the_service(), number).state == "accept":
        ask_first("This task has a verdict, which can then no longer be accepted. Cancel the task?")
    cancel_task(the_service(), number)
    return Outcome(done=f"Task {number} is cancelled.")
