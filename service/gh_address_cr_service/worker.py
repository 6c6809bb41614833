"""The loop of `watch`: it reloads the config, polls, and takes over from dead workers.

All work that must not be lost is a DBOS job. A poll is not, since the next one sees whatever it missed.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NoReturn

from gh_address_cr.api import Failure
from gh_address_cr_service.jobs import Job
from gh_address_cr_service.lanes.following import auto_submit
from gh_address_cr_service.lanes.reviewers import deliver
from gh_address_cr_service.logs import explain, log
from gh_address_cr_service.scratch import clear_abandoned, own_temporary_folder
from gh_address_cr_service.service import Service
from gh_address_cr_service.tasks.flow import task_job, tend_tasks
from gh_address_cr_service.watch.conversation import converse
from gh_address_cr_service.watch.polling import poll
from gh_address_cr_service.watch.reviews import review_head
from gh_address_cr_service.watch.states import forget_closed

_JOBS: dict[Job, Callable[..., None]] = {
    Job.REVIEW: review_head,
    Job.ANSWER: converse,
    Job.TASK: task_job,
    Job.SUBMISSION: auto_submit,
    Job.DELIVERY: deliver,
}
CANNOT_WORK = 5  # The exit code.
_POLLERS = 10  # As many as the connections that are kept open to one host.
_TICK_SECONDS = 0.1
_CHORE_SECONDS = 1


class Worker:
    """Making one raises unless the service can start. A process runs only one, in any thread."""

    def __init__(self, service: Service) -> None:
        service.setup.check()
        self._service = service
        self._jobs = service.jobs
        self._pool = ThreadPoolExecutor(_POLLERS, "poll")
        self._polls: dict[str, Future[bool]] = {}
        self._setup = service.setup

    def run(self, *, once: bool = False) -> bool:
        """Work until `service.stopping` is set, or for one round. False if it cannot, or no repository was polled."""
        service = self._service
        with own_temporary_folder(service) as scratch, self._jobs.working(self._perform, service.config.concurrency):
            log("started", repositories=len(service.config.repositories), sandbox=service.setup.sandbox.kind)
            try:
                self._loop(scratch, once=once)
                was_stopped = service.stopping.is_set()
            except Failure as failure:  # It ends, so that its supervisor starts it afresh.
                log("stopped", "error", error=explain(failure))
                return False
            finally:
                service.stopping.set()
                self._pool.shutdown(wait=False, cancel_futures=True)
        log("stopped")
        return was_stopped or not self._polls or any(each.result() for each in self._polls.values())

    def _loop(self, scratch: Path, *, once: bool) -> None:
        service, next_poll, next_chores = self._service, 0.0, 0.0
        while not service.stopping.is_set():
            service.database.check_in_place()
            if time.monotonic() >= next_chores:
                next_chores = time.monotonic() + _CHORE_SECONDS
                self._safely(self._chores)
            is_new = self._setup is not service.setup
            if not next_poll or (not once and (is_new or time.monotonic() >= next_poll)):
                next_poll = time.monotonic() + service.config.poll_seconds
                self._safely(self._poll_all)
                self._safely(partial(self._tidy, scratch))
            if once and all(each.done() for each in self._polls.values()) and self._jobs.is_idle():
                return
            service.stopping.wait(_TICK_SECONDS)

    def _perform(self, job: Job, *arguments: str | int) -> None:
        _JOBS[job](self._service, *arguments)

    def _chores(self) -> None:
        self._service.reload()
        self._jobs.recover()
        tend_tasks(self._service)

    def _poll_all(self) -> None:
        """A repository whose last poll still hangs is passed over."""
        setup, before = self._service.setup, self._setup
        self._setup = setup
        if setup.config.concurrency != before.config.concurrency:
            self._jobs.size_queues(setup.config.concurrency)
        for key, (repository, watched) in setup.repositories.items():
            if key not in self._polls or self._polls[key].done():
                self._polls[key] = self._pool.submit(poll, self._service, repository, watched)

    def _tidy(self, scratch: Path) -> None:
        clear_abandoned(self._service, scratch)
        self._jobs.forget_finished()
        forget_closed(self._service)

    def _safely(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception as error:
            log("worker_failed", "error", error=explain(error))


def stop_on_signals(service: Service) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        # The handler may interrupt the very thread that holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=service.stopping.set).start())


def leave(exit_code: int) -> NoReturn:
    """End the process now. Python would wait for threads that hang in a request, whose work is safe in the database."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(exit_code)
