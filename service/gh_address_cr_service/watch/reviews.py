"""The job that reviews one head, and posts the review once."""

import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext

import attrs
import sqlalchemy as sa

from gh_address_cr.api import (
    App,
    Delivery,
    Failure,
    FailureKind,
    Producer,
    Report,
    ReviewRequest,
    ReviewSettings,
    SendsReviews,
    Session,
    Snapshot,
    Target,
    View,
    cancelled_when,
    digest,
    redact,
    review,
)
from gh_address_cr_producers.ai import MissingInstructions
from gh_address_cr_service.adapter import SandboxedAdapter
from gh_address_cr_service.budget import Capped, capped, count
from gh_address_cr_service.config import Watched
from gh_address_cr_service.jobs import SHARED, Job, backoff, current_job
from gh_address_cr_service.logs import as_failure, explain, log
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import pulls
from gh_address_cr_service.watch.states import Pull, change, load_pull

REVIEW_KEY = "review-"
_NO_SINK = "This forge takes no reviews, so the findings are only in the ledger."


def enqueue_review(service: Service, connection: sa.Connection, pull: Pull, delay: float = 0) -> str:
    return service.jobs.enqueue(connection, Job.REVIEW, pull.key, key=pull.repository, queue=SHARED, delay=delay)


def review_head(service: Service, key: str) -> None:
    pull = load_pull(service, key)
    if pull.job == current_job():
        _Review(service, pull).run()


def sink_of(service: Service, target: Target) -> str:
    return "stdout" if service.is_dry else target.repository.provider


def print_plan(output: str | None) -> None:
    if output:
        sys.stdout.write(redact(output, shaped=False) + "\n")
        sys.stdout.flush()


class _Review:
    def __init__(self, service: Service, pull: Pull) -> None:
        self._service, self._pull = service, pull
        self._setup, self._config = service.setup, service.setup.config
        self._key = REVIEW_KEY + digest(pull.head, length=12)
        self._key += f"-{digest(pull.request, length=8)}" if pull.request else ""
        self._faults: list[Failure] = []
        self._allowance = pull.allowance(service)

    def run(self) -> None:
        if not (found := self._setup.repositories.get(self._pull.repository)) or not found[1].is_reviewed:
            return self._end("waiting")
        self._service.database.write(self._change(state="reviewing", retry_at=0))
        try:
            return self._review(found[1])
        except Exception as error:
            failure = as_failure(error)
        if failure.kind is FailureKind.CANCELLED or self._is_cancelled():
            return self._end("waiting")  # The next poll sees what is due instead.
        if isinstance(failure, Capped):
            return self._end("capped", explain(failure), too_few=failure.details.get("too_few", 0))
        if all(isinstance(each, MissingInstructions) for each in (failure, *self._faults)):
            return self._end("missing_instructions", explain(failure))
        return self._retry(failure)

    def _review(self, watched: Watched) -> None:
        if cap := self._pull.budget(self._config).reached:
            raise capped(cap)
        log("review_started", pull=self._pull.url, head=self._pull.head)
        producers = [self._setup.app.producer("ai")] if watched.models else []
        producers += [SandboxedAdapter(self._setup.sandbox, watched)] if watched.adapter else []
        app = self._setup.app_with([_Wrapped(each, lambda *job: self._produce(session, *job)) for each in producers])
        session: Session = _Pinned(app, self._pull.target(self._service), self._service.is_dry, self._check)
        if any(key.startswith(self._key) for key in session.read().snapshot.posted_markers()):
            is_known = self._pull.reviewed_head == self._pull.head
            return self._end("reviewed") if is_known else self._end_reviewed("reviewed")
        has_sink = isinstance(app.sinks.get(session.provider.name), SendsReviews)
        rules = {"require_instructions": True, "cancelled": self._is_cancelled, "scratch": tempfile.gettempdir()}
        settings = ReviewSettings(
            options=self._config.model_options(watched) | rules | {"purse": self._allowance},
            sink=sink_of(self._service, session.target) if has_sink else None,
            sync=watched.sync,
            summary=f"Reviewed {self._pull.head[:7]}.",
            key=self._key,
            may_approve=watched.approve,
        )
        needs_model = watched.models and not self._kept(session, "ai")
        with self._allowance.reviewing() if needs_model else nullcontext():
            result = review(session, [producer.name for producer in producers], settings)
        delivery = result.delivery or Delivery(sink="", refused=(_NO_SINK,))
        print_plan(delivery.output)
        self._service.database.write(count(pulls, reviews=1).filter_by(key=self._pull.key))
        state = "incomplete" if result.problems else "reviewed"
        if any(isinstance(each, MissingInstructions) for each in self._faults):
            state = "missing_instructions"
        problems = redact(" ".join((*result.problems.values(), *delivery.refused)))
        logged = {"findings": delivery.posted, "url": delivery.url, "usage": result.usage}
        return self._end_reviewed(state, problems, logged, findings=len(result.findings), url=delivery.url or "")

    def _produce(self, session: Session, producer: Producer, request: ReviewRequest) -> Report:
        """A report is kept, so that a crash or a refused post costs no second run and changes no finding."""
        if kept := self._kept(session, producer.name):
            return kept
        try:
            # A push ends a fetch or an adapter at once.
            with cancelled_when(self._is_cancelled), self._allowance.naming_the_cap():
                report = producer.produce(request)
        except Failure as failure:
            self._faults.append(failure)
            raise
        self._check(request.source.snapshot)
        session.ledger.keep(f"report/{producer.name}", _Kept(self._key, _without_secrets(report)))
        return report

    def _kept(self, session: Session, producer: str) -> Report | None:
        kept = session.ledger.kept(f"report/{producer}", _Kept)
        return kept.report if kept and kept.key == self._key else None

    def _check(self, snapshot: Snapshot) -> None:
        now = snapshot.change
        is_wanted = now.head == self._pull.head and now.state == "open" and (self._pull.request or not now.is_draft)
        if (not is_wanted or self._is_cancelled()) and self._key not in snapshot.posted_markers():
            raise Failure("REVIEW_CANCELLED", "The review was cancelled.", kind=FailureKind.CANCELLED)

    def _is_cancelled(self) -> bool:
        if self._service.stopping.is_set() or self._pull.repository not in self._service.setup.repositories:
            return True
        return load_pull(self._service, self._pull.key).job != self._pull.job

    def _change(self, **values: object) -> sa.Update:
        return change(self._pull.key, **values).where(pulls.c.job == self._pull.job)

    def _end(self, state: str, error: str = "", logged: Mapping[str, object] = {}, **values: object) -> None:
        values = {"job": "", "attempts": 0, "retry_at": 0, "too_few": 0} | values
        if self._service.database.write(self._change(state=state, error=error, **values)):
            about = {"pull": self._pull.url, "head": self._pull.head, "state": state, "error": error or None}
            log("review_ended", "warning" if error else "info", **logged, **about)

    def _end_reviewed(
        self, state: str, error: str = "", logged: Mapping[str, object] = {}, findings: int | None = None, url: str = ""
    ) -> None:
        """The review is remembered even if a poll has meanwhile seen a push or a merge."""
        last = {"outcome": state, "reviewed_head": self._pull.head, "findings": findings, "review_url": url}
        self._service.database.write(change(self._pull.key, reviewed_at=time.time(), **last))
        self._end(state, error, logged)

    def _retry(self, failure: Failure) -> None:
        attempts, error = self._pull.attempts + 1, explain(failure)
        delay = backoff(attempts, self._config.poll_seconds)
        with self._service.database.transaction() as connection:
            job = enqueue_review(self._service, connection, self._pull, delay)
            retry = self._change(state="failed", error=error, job=job, attempts=attempts, retry_at=time.time() + delay)
            connection.execute(retry)
        log("review_failed", "error", pull=self._pull.url, attempts=attempts, retry_seconds=delay, error=error)


@attrs.frozen
class _Kept:
    key: str
    report: Report


def _without_secrets(report: Report) -> Report:
    findings = tuple(finding.without_secrets() for finding in report.findings)
    return attrs.evolve(report, findings=findings, summary=redact(report.summary))


class _Wrapped:
    def __init__(self, producer: Producer, around: Callable[[Producer, ReviewRequest], Report]) -> None:
        self.name = producer.name
        self._producer, self._around = producer, around

    def produce(self, request: ReviewRequest) -> Report:
        return self._around(self._producer, request)


class _Pinned(Session):
    """It has each read of the forge checked. The core reads just before it posts, so a stale review stops there."""

    def __init__(self, app: App, target: Target, dry: bool, check: Callable[[Snapshot], None]) -> None:
        super().__init__(app, target, dry=dry)
        self._check = check

    def take(self, snapshot: Snapshot) -> View:
        self._check(snapshot)
        return super().take(snapshot)
