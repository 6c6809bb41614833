"""Durable work, on DBOS. A job is a name and its arguments, and is safe to run again after a crash."""

import itertools
import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import partial
from uuid import uuid4

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, EnqueueOptions, WorkflowSerializationFormat
from dbos import error as dbos_errors

from gh_address_cr import PROGRAM
from gh_address_cr_service.database import Database, is_outage
from gh_address_cr_service.logs import capture_libraries, explain, log

# One at a time for each key, on all workers together.
SERIAL = "serial"
# Side by side, but no key takes more than half of a worker.
SHARED = "shared"

_WORKFLOW = "job"
_VERSION = "1"  # DBOS would derive one from our source, and leave an older release's jobs unfinished.
_LOOK_SECONDS = 0.1  # How often DBOS looks for work. It is also the wait for its threads to end.
_LONGEST_BACKOFF = 6 * 3600
_GRACE_SECONDS = 5
_OUTAGE_SECONDS = 3
_KEEP_FINISHED = timedelta(days=1)
_DELETED_AT_ONCE = 1000
_list = partial(DBOS.list_workflows, load_input=False, load_output=False)


class Job(StrEnum):
    """The values are stored, so they never change. `worker` has the function of each."""

    REVIEW = "review"
    ANSWER = "answer"
    TASK = "task"
    SUBMISSION = "submission"
    DELIVERY = "delivery"


# What release 4.0.0 stored.
_EARLIER_NAMES = {
    "gh_address_cr_service.watch.reviews:review_head": Job.REVIEW,
    "gh_address_cr_service.watch.conversation:converse": Job.ANSWER,
    "gh_address_cr_service.tasks.flow:task_job": Job.TASK,
    "gh_address_cr_service.lanes.following:auto_submit": Job.SUBMISSION,
    "gh_address_cr_service.lanes.delivery:deliver": Job.DELIVERY,
}


def backoff(failures: int, poll_seconds: float) -> float:
    """Seconds to wait after so many failures in a row."""
    return min(poll_seconds * 2.0 ** min(failures, 30), _LONGEST_BACKOFF) if failures else 0


class Jobs:
    """Any process may add jobs. They run in those that are `working`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        capture_libraries()
        logging.getLogger("dbos").addFilter(_is_worth_logging)
        DBOS.migrate(self._database.url)
        self._client = DBOSClient(
            system_database_engine=self._database.engine, application_name=PROGRAM, retry_connection_errors=False
        )
        self._held = ExitStack()
        self._name = ""
        self._under_way: set[str] = set()

    def enqueue(
        self,
        connection: sa.Connection,
        job: Job,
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
        return self._client.enqueue_in_transaction(connection, options, job.value, list(arguments)).workflow_id

    def cancel(self, ids: Sequence[str]) -> None:
        """Call it outside any transaction. A job that has begun must notice by itself."""
        if ids:
            self._client.cancel_workflows(list(ids))

    @contextmanager
    def working(self, perform: Callable[..., None], concurrency: int) -> Iterator[None]:
        """Until the block ends, call `perform(job, *arguments)`. Unfinished jobs then go to the next worker."""

        # A job records its own faults and plans its next try, which it cannot do while the database is away.
        @DBOS.step(
            name="run",
            retries_allowed=True,
            should_retry=lambda error: isinstance(error, ConnectionError),
            max_attempts=sys.maxsize,
            interval_seconds=_OUTAGE_SECONDS,
            backoff_rate=1,
        )
        def run(name: str, arguments: list[str | int]) -> None:
            try:
                perform(Job(_EARLIER_NAMES.get(name, name)), *arguments)
            except Exception as error:
                log("job_failed", "error", job=name, error=explain(error))
                # DBOS stores it, so it must hold no secret.
                raise (ConnectionError if is_outage(error) else RuntimeError)(explain(error)) from None

        @DBOS.workflow(name=_WORKFLOW)
        def job(name: str, arguments: list[str | int]) -> None:
            self._under_way.add(current_job())
            try:
                run(name, arguments)
            finally:
                self._under_way.discard(current_job())

        with self._held:
            self._name = next(name for number in itertools.count(1) if self._hold(name := f"worker-{number}"))
            DBOS(
                config={
                    "name": PROGRAM,
                    "system_database_url": self._database.url,
                    "application_version": _VERSION,
                    "executor_id": self._name,
                    "sys_db_pool_size": 5,
                    "notification_listener_polling_interval_sec": _LOOK_SECONDS,
                    "log_level": "WARNING",
                }
            )
            self.size_queues(concurrency)  # First, since DBOS takes a second to notice a later queue.
            DBOS.launch()
            try:
                yield
            finally:
                DBOS.destroy(workflow_completion_timeout_sec=_GRACE_SECONDS if self._under_way else 0)

    def size_queues(self, most: int) -> None:
        for name, each_key, each_key_here in ((SERIAL, 1, None), (SHARED, None, max(most // 2, 1))):
            self._client.register_queue(
                name,
                worker_concurrency=most,
                partition_concurrency=each_key,
                partition_worker_concurrency=each_key_here,
                polling_interval_sec=_LOOK_SECONDS,
            )

    def recover(self) -> None:
        """Put back the jobs of dead workers. A worker holds the lock of its name for as long as it lives."""
        self._hold(self._name)  # It is free only if the database has dropped our connection.
        for name in {str(job.executor_id) for job in _list(status="PENDING")} - {self._name}:
            with self._database.try_lock(name) as is_dead:
                if is_dead and (orphans := self._running(name)):
                    DBOS.resume_workflows(orphans)
                    log("recovered", worker=name, jobs=len(orphans))

    def forget_finished(self) -> None:
        """DBOS by itself keeps every job for ever."""
        long_ago = (datetime.now(UTC) - _KEEP_FINISHED).isoformat()
        if old := _list(completed_before=long_ago, limit=_DELETED_AT_ONCE):
            DBOS.delete_workflows([job.workflow_id for job in old])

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


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """DBOS reports it as an error when a job that we have cancelled ends."""
    return not (record.exc_info and isinstance(record.exc_info[1], dbos_errors.DBOSAwaitedWorkflowCancelledError))


def current_job() -> str:
    return str(DBOS.workflow_id)
