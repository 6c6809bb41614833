"""A task's way: new, review, accept, cleanup, done."""

import shutil
import time

from gh_address_cr.api import Failure, FailureKind, cancelled_when, make_folder, redact
from gh_address_cr_service.budget import DAILY_CAP, Capped
from gh_address_cr_service.logs import as_failure, explain, log
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import tasks
from gh_address_cr_service.tasks.guard import NO_URL, Clearance, guard
from gh_address_cr_service.tasks.links import find_links
from gh_address_cr_service.tasks.records import Task, converter, list_tasks, load_task, move, workspace_of
lazy from gh_address_cr_service.jobs import Job, backoff
lazy from gh_address_cr_service.tasks.judging import judge

_UNREVIEWED = ("new", "review")
_ENDED = ("done", "cancelled")
_MOST_ATTEMPTS = 8  # By a worker. Each may cost tokens.
_POLLS_AT_CAP = 10  # Between the tries of a task that a daily cap holds back.


def create_task(service: Service, text: str) -> Task:
    """It raises if the guard refuses, but the task is kept, with the reason."""
    now, url = time.time(), next((link.url for link in find_links(text, service.setup.app)), "")
    new = tasks.insert().values(state="new", text=redact(text), url=url, created_at=now, updated_at=now)
    with service.database.transaction() as connection:
        number = connection.execute(new.returning(tasks.c.id)).scalar_one()
    try:
        _clear(service, load_task(service, number))
    except Failure as refusal:
        is_models_key = (refusal.kind, refusal.waiting_on) == (FailureKind.NO_LOGIN, "model")
        if not is_models_key:  # That may be in the worker's environment alone.
            message = f"Task {number} is refused, and stays new. {refusal.message}"
            raise refusal.but(message=message, details={"id": number, "state": "new"}) from refusal
    return load_task(service, number)


def run_task(service: Service, number: int) -> Task:
    """Review it here and now, unless that has been done."""
    with service.store.lock(f"task/{number}"):
        if (task := load_task(service, number)).state in _UNREVIEWED:
            _review(service, task, _clear(service, task))
    if (task := load_task(service, number)).state != "accept":
        raise _wrong_state(task, "run")
    return task


def accept_task(service: Service, number: int) -> Task:
    move(service, load_task(service, number).id, ("accept",), state="cleanup")
    if (task := load_task(service, number)).state not in ("cleanup", "done"):
        raise _wrong_state(task, "accepted")
    _remove_workspace(service, number)
    move(service, number, ("cleanup",), state="done")
    return load_task(service, number)


def cancel_task(service: Service, number: int) -> Task:
    move(service, load_task(service, number).id, (*_UNREVIEWED, "accept"), state="cancelled")
    if (task := load_task(service, number)).state != "cancelled":
        raise _wrong_state(task, "cancelled")
    _remove_workspace(service, number)
    return task


def tend_tasks(service: Service) -> None:
    """A worker's part: start what may run, and remove this machine's workspaces of tasks that ended elsewhere."""
    is_due = tasks.c.state.in_(_UNREVIEWED) & (tasks.c.job == "") & (tasks.c.attempts < _MOST_ATTEMPTS)
    for task in list_tasks(service, is_due, tasks.c.reason_code != NO_URL):
        try:
            _clear(service, task)
        except Failure:
            continue
        with service.database.transaction() as connection:
            if connection.execute(tasks.update().filter_by(id=task.id, job="").values(job="queued")).rowcount:
                pause = service.config.poll_seconds
                delay = pause * _POLLS_AT_CAP if task.reason_code == DAILY_CAP else backoff(task.attempts, pause)
                service.jobs.enqueue(connection, Job.TASK, task.id, key=f"task/{task.id}", delay=delay)
    here = [int(folder.name) for folder in service.folder.glob("tasks/*") if folder.name.isdecimal()]
    for task in list_tasks(service, (tasks.c.state == "cleanup") | (tasks.c.id.in_(here) & tasks.c.state.in_(_ENDED))):
        _remove_workspace(service, task.id)
        move(service, task.id, ("cleanup",), state="done")


def task_job(service: Service, number: int) -> None:
    try:
        log("task_reviewed", task=number, url=run_task(service, number).url)
    except Exception as error:
        log("task_failed", "warning", task=number, error=explain(error))
    move(service, number, _UNREVIEWED, job="")


def _clear(service: Service, task: Task) -> Clearance:
    try:
        return guard(task.text, service.setup)
    except Failure as refusal:
        if (task.state, task.reason) != ("new", reason := redact(str(refusal))):
            move(service, task.id, _UNREVIEWED, state="new", reason_code=refusal.code, reason=reason)
        raise


def _review(service: Service, task: Task, clearance: Clearance) -> None:
    def is_cancelled() -> bool:
        return service.stopping.is_set() or load_task(service, task.id).state != "review"

    workspace = workspace_of(service, task.id)
    try:
        move(service, task.id, _UNREVIEWED, state="review", url=clearance.link.url, reason_code="", reason="")
        _remove_workspace(service, task.id)
        with cancelled_when(is_cancelled):
            verdict = judge(service, task.text, clearance, make_folder(service.folder, workspace), is_cancelled)
        move(service, task.id, ("review",), state="accept", verdict=converter.dumps(verdict))
    except Exception as error:
        failure = as_failure(error)
        attempts = task.attempts + (not (service.stopping.is_set() or isinstance(failure, Capped)))
        reason = {"reason_code": failure.code, "reason": redact(str(failure))}
        move(service, task.id, _UNREVIEWED, state="new", attempts=attempts, **reason)
        raise
    finally:
        if load_task(service, task.id).state != "accept":
            _remove_workspace(service, task.id)


def _remove_workspace(service: Service, number: int) -> None:
    shutil.rmtree(workspace := workspace_of(service, number), ignore_errors=True)
    if workspace.exists():
        raise Failure("WORKSPACE_NOT_REMOVED", f"{workspace} cannot be removed.", "Remove it, and run this again.")


def _wrong_state(task: Task, verb: str) -> Failure:
    remedy = "It needs a verdict first: use `task run`." if task.state in _UNREVIEWED else "Create a new task."
    return Failure(
        "TASK_STATE_CONFLICT", f"Task {task.id} is in the state {task.state}, so it cannot be {verb}.", remedy
    )
