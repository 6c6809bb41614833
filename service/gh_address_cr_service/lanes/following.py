"""The lanes' part in `watch`: it submits new pull requests, and keeps each submission's forge status current."""

import time
from collections.abc import Sequence
from contextlib import suppress

import sqlalchemy as sa

from gh_address_cr import PROGRAM
from gh_address_cr.api import Failure, OpenChange, Repository
from gh_address_cr_service.jobs import Job, backoff
from gh_address_cr_service.lanes.delivery import resume_capped
from gh_address_cr_service.lanes.filters import STILL_OPEN
from gh_address_cr_service.lanes.flow import refresh, submit
from gh_address_cr_service.lanes.records import changing, find_submission, update_submission
from gh_address_cr_service.lanes.routing import Unroutable, preview, target_of
from gh_address_cr_service.logs import explain, log
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import submissions

_READS_IN_A_POLL = 20
_REREAD_SECONDS = 3600
_MOST_ATTEMPTS = 10


def offer(
    service: Service, connection: sa.Connection, repository: Repository, pull: OpenChange, *, is_new_head: bool
) -> None:
    """Call it when a pull request has changed: a new label may make it match. Only a push undoes a deletion."""
    query = sa.select(submissions.c.is_deleted).filter_by(repository=repository.key, number=pull.number)
    earlier = connection.scalars(query).all()
    if not earlier or (is_new_head and all(earlier)):
        service.jobs.enqueue(connection, Job.SUBMISSION, pull.url, 1, key=pull.url)


def auto_submit(service: Service, url: str, attempt: int) -> None:
    """A job. The pull request's author counts as its submitter."""
    try:
        target = target_of(service, url)
        watched = service.setup.watched(service.setup.home(target))
        if watched and watched.auto_submit and not find_submission(service, target):
            routing = preview(service, target)
            submit(service, routing, routing.change.author or PROGRAM)
            log("submitted", pull=url, lanes=[route.lane.name for route in routing.assigned])
    except Exception as error:
        is_final = isinstance(error, Unroutable) or attempt >= _MOST_ATTEMPTS
        log("not_submitted", "warning", pull=url, error=explain(error), retry=not is_final)
        if not is_final:
            delay = backoff(attempt, service.config.poll_seconds)
            with service.database.transaction() as connection:
                service.jobs.enqueue(connection, Job.SUBMISSION, url, attempt + 1, key=url, delay=delay)


def follow(service: Service, repository: Repository, open_pulls: Sequence[OpenChange]) -> None:
    """Only a pull request that has left the list costs a request: it may be closed, merged or gone."""
    listed, columns = {pull.number: pull for pull in open_pulls}, submissions.c
    query = sa.select(columns.id, columns.number, columns.url, columns.title, columns.forge_status, columns.updated_at)
    missing, long_ago = [], time.time() - _REREAD_SECONDS
    for row in service.database.rows(query.filter_by(repository=repository.key, is_deleted=False)):
        if pull := listed.get(row.number):
            status = "draft" if pull.is_draft else "open"
            if (status, pull.title) != (row.forge_status, row.title):
                with changing(service) as connection:
                    update_submission(connection, row.id, forge_status=status, title=pull.title)
        elif row.forge_status in STILL_OPEN or (row.forge_status == "unreadable" and row.updated_at < long_ago):
            missing.append(row.url)
    for url in missing[:_READS_IN_A_POLL]:
        with suppress(Failure):  # It then shows as unreadable.
            if submission := find_submission(service, target_of(service, url)):
                refresh(service, submission)
    resume_capped(service, repository.key)
