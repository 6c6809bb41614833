"""Durable work, on DBOS. A job is a function `(service, *arguments)` that is safe to run again after a crash."""

from __future__ import annotations

import itertools
import pkgutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Concatenate
from uuid import uuid4

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, EnqueueOptions, WorkflowSerializationFormat

from gh_address_cr import PROGRAM
from gh_address_cr_service.logs import as_failure, capture_libraries, explain, log

if TYPE_CHECKING:
    from gh_address_cr_service.service import Service

# One at a time for each key, on all workers together.
SERIAL = "serial"
# Side by side, but no key takes more than half of a worker.
SHARED = "shared"

_WORKFLOW = "job"
_VERSION = "1"  # DBOS would derive one from our source, and leave an older release's jobs unfinished.
_QUEUE_SECONDS = 0.2
_LONGEST_BACKOFF = 6 * 3600
_GRACE_SECONDS = 5
_OUTAGE_SECONDS = 3
_list = partial(DBOS.list_workflows, load_input=False, load_output=False)


def backoff(failures: int, poll_seconds: float) -> float:
    """Seconds to wait after so many failures in a row."""
    return min(poll_seconds * 2.0 ** min(failures, 30), _LONGEST_BACKOFF) if failures else 0


class Jobs:
    """Any process may add jobs. They run in those that are `working`."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._database = service.database
        capture_libraries()
        DBOS.migrate(self._database.url)
        self._client = DBOSClient(
            system_database_engine=self._database.engine, application_name=PROGRAM, retry_connection_errors=False
        )
        self._held = ExitStack()
        self._name = ""

    def enqueue(
        self,
        connection: sa.Connection,
        function: Callable[Concatenate[Service, ...], None],
        *arguments: str | int,
        key: str,
        queue: str = SERIAL,
        delay: float = 0,
    ) -> str:
        """Add a job, if and when the transaction commits, and return its id. The job sees that as `current_job()`."""
        options = EnqueueOptions(
            workflow_name=_WORKFLOW,
            workflow_id=uuid4().hex,
            app_version=_VERSION,
            queue_name=queue,
            queue_partition_key=key,
            serialization_type=WorkflowSerializationFormat.PORTABLE,
        )
        if delay:
            options["delay_seconds"] = delay
        place = f"{function.__module__}:{function.__name__}"
        return self._client.enqueue_in_transaction(connection, options, place, list(arguments)).workflow_id

    def cancel(self, ids: Sequence[str]) -> None:
        """Call it outside any transaction. A job that has begun must notice by itself."""
        if ids:
            self._client.cancel_workflows(list(ids))

    @contextmanager
    def working(self) -> Iterator[None]:
        """Run jobs in this process until the block ends. Those that are unfinished then go to the next worker."""

        @DBOS.step(name="run", retries_allowed=True)
        def run(place: str, arguments: list[str | int]) -> None:
            """A job records its own faults, which it cannot do while the database is away."""
            while True:
                try:
                    pkgutil.resolve_name(place)(self._service, *arguments)
                    return
                except Exception as error:
                    log("job_failed", "error", job=place, error=explain(error))
                    if as_failure(error).code != "DATABASE_UNAVAILABLE":
                        raise RuntimeError(explain(error)) from None  # DBOS stores it.
                time.sleep(_OUTAGE_SECONDS)

        @DBOS.workflow(name=_WORKFLOW)
        def job(place: str, arguments: list[str | int]) -> None:
            run(place, arguments)

        with self._held:
            self._name = next(name for number in itertools.count(1) if self._hold(name := f"worker-{number}"))
            DBOS(
                config={
                    "name": PROGRAM,
                    "system_database_url": self._database.url,
                    "application_version": _VERSION,
                    "executor_id": self._name,
                    "sys_db_pool_size": 5,
                    "log_level": "WARNING",
                }
            )
            DBOS.launch()
            self.size_queues()
            try:
                yield
            finally:
                self._service.stopping.set()
                DBOS.destroy(workflow_completion_timeout_sec=_GRACE_SECONDS if self._running(self._name) else 0)

    def size_queues(self) -> None:
        most = self._service.config.concurrency
        for name, each_key, each_key_here in ((SERIAL, 1, None), (SHARED, None, max(most // 2, 1))):
            DBOS.register_queue(
                name,
                worker_concurrency=most,
                partition_concurrency=each_key,
                partition_worker_concurrency=each_key_here,
                polling_interval_sec=_QUEUE_SECONDS,
            )

    def recover(self) -> None:
        """Put back the jobs of dead workers. A worker holds the lock of its name for as long as it lives."""
        self._hold(self._name)  # It is free only if the database has dropped our connection.
        for name in {str(job.executor_id) for job in _list(status="PENDING")} - {self._name}:
            with self._database.try_lock(name) as is_dead:
                if is_dead and (orphans := self._running(name)):
                    DBOS.resume_workflows(orphans)
                    log("recovered", worker=name, jobs=len(orphans))

    def is_idle(self) -> bool:
        """Whether no job is running or due, on any worker."""
        is_due = any((job.delay_until_epoch_ms or 0) <= time.time() * 1000 for job in _list(status="DELAYED"))
        return not (is_due or _list(status=["ENQUEUED", "PENDING"], limit=1))

    def _running(self, worker: str) -> list[str]:
        return [job.workflow_id for job in _list(status="PENDING", executor_id=worker)]

    def _hold(self, name: str) -> bool:
        with ExitStack() as attempt:
            if taken := attempt.enter_context(self._database.try_lock(name)):
                self._held.push(attempt.pop_all())
        return taken


def current_job() -> str:
    return str(DBOS.workflow_id)
