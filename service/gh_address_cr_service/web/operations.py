"""The pages Tasks and Watch."""

from flask import Blueprint, redirect, url_for
from werkzeug import Response

from gh_address_cr_service.tasks.flow import accept_task
from gh_address_cr_service.tasks.records import list_tasks, load_task
from gh_address_cr_service.watch.states import watch_states
from gh_address_cr_service.web.views import Pager, page, the_service

blueprint = Blueprint("operations", __name__)


@blueprint.get("/tasks")
def tasks() -> Response:
    found = sorted(list_tasks(the_service()), key=lambda each: (each.state != "accept", -each.id))
    pager = Pager.of(len(found))
    return page("tasks.html", tasks=found[pager.rows], pager=pager)


@blueprint.get("/tasks/<int:number>")
def task(number: int) -> Response:
    return page("task.html", task=load_task(the_service(), number))


@blueprint.post("/tasks/<int:number>/accept")
def accept(number: int) -> Response:
    accept_task(the_service(), number)
    return redirect(url_for("operations.task", number=number), 303)


@blueprint.get("/watch")
def watch() -> Response:
    """Errors come first."""
    states = sorted(watch_states(the_service()), key=lambda state: not state.error)
    rows = [(state.name, pull) for state in states for pull in state.pulls]
    rows.sort(key=lambda row: (row[1].state == "closed", not row[1].error))
    pager = Pager.of(len(rows))
    return page("watch.html", states=states, rows=rows[pager.rows], pager=pager)
