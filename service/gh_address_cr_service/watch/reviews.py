"""The job that reviews one head, and posts the review once."""

import sys
import time
from collections.abc import Callable

import attrs
import sqlalchemy as sa

from gh_address_cr.api import (
    App,
    Delivery,
    Failure,
    Producer,
    Report,
    ReviewRequest,
    ReviewSettings,
    Session,
    Snapshot,
    Target,
    View,
    digest,
    redact,
    review,
)
from gh_address_cr_service.adapter import SandboxedAdapter
from gh_address_cr_service.config import Watched
from gh_address_cr_service.jobs import SHARED, backoff, current_job
from gh_address_cr_service.logs import as_failure, explain, log
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import pulls
from gh_address_cr_service.watch.states import Pull, change, is_over_budget, load_pull, spend

REVIEW_KEY = "review-"
_CANCELLED = "REVIEW_CANCELLED"
_MISSING = "MISSING_INSTRUCTIONS"


def enqueue_review(service: Service, connection: sa.Connection, pull: Pull, delay: float = 0) -> str:
    return service.jobs.enqueue(connection, review_head, pull.key, key=pull.repository, queue=SHARED, delay=delay)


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

    def run(self) -> None:
        if not (found := self._setup.repositories.get(self._pull.repository)) or not found[1].is_reviewed:
            return self._end("waiting")
        if cap := self._pull.cap_reached(self._config):
            return self._end_capped(cap)
        options = self._pull.model_options(self._config, found[1])
        self._service.database.write(self._change(state="reviewing", retry_at=0))
        log("review_started", pull=self._pull.url, head=self._pull.head)
        try:
            return self._review(found[1], options)
        except Exception as error:
            failure = as_failure(error)
        if failure.code == _CANCELLED or self._is_cancelled():
            return self._end("waiting")  # The next poll sees what is due instead.
        if is_over_budget(failure, options):
            spend(self._service, self._pull.key, {"input_tokens": options["max_tokens"]})
            return self._end_capped("max_tokens_per_day")
        if failure.code == _MISSING and all(fault.code == _MISSING for fault in self._faults):
            return self._end("missing_instructions", explain(failure))
        return self._retry(failure)

    def _review(self, watched: Watched, options: dict[str, object]) -> None:
        producers = [self._setup.app.producer("ai")] if watched.models else []
        producers += [SandboxedAdapter(self._setup.sandbox, watched, self._is_cancelled)] if watched.adapter else []
        app = self._setup.app_with([_Wrapped(each, lambda *job: self._produce(session, *job)) for each in producers])
        session: Session = _Pinned(app, self._pull.target(self._service), self._service.is_dry, self._check)
        if any(key.startswith(self._key) for key in session.read().snapshot.posted_markers()):
            return self._end("reviewed")
        rules = {"default_instructions": self._config.default_instructions, "require_instructions": True}
        settings = ReviewSettings(
            options={**options, **rules, "cancelled": self._is_cancelled},
            sink=sink_of(self._service, session.target),
            sync=watched.sync,
            summary=f"Reviewed {self._pull.head[:7]}.",
            key=self._key,
            may_approve=watched.approve,
        )
        result = review(session, [producer.name for producer in producers], settings)
        delivery = result.delivery or Delivery(sink="")
        print_plan(delivery.output)
        spend(self._service, self._pull.key, reviews=1)
        state = "incomplete" if result.problems else "reviewed"
        state = "missing_instructions" if any(fault.code == _MISSING for fault in self._faults) else state
        problems = redact(" ".join((*result.problems.values(), *delivery.refused)))
        return self._end(state, problems, findings=delivery.posted, url=delivery.url, usage=result.usage)

    def _produce(self, session: Session, producer: Producer, request: ReviewRequest) -> Report:
        """A report is kept, so that a crash or a refused post costs no second run and changes no finding."""
        name = f"report/{producer.name}"
        if (kept := session.ledger.kept(name, _Kept)) and kept.key == self._key:
            return kept.report
        try:
            report = producer.produce(request)
        except Failure as failure:
            self._faults.append(failure)
            spend(self._service, self._pull.key, failure.details.get("usage", {}))
            raise
        spend(self._service, self._pull.key, report.usage)
        self._check(request.source.snapshot)
        session.ledger.keep(name, _Kept(self._key, _without_secrets(report)))
        return report

    def _check(self, snapshot: Snapshot) -> None:
        now = snapshot.change
        is_wanted = now.head == self._pull.head and now.state == "open" and (self._pull.request or not now.is_draft)
        if (not is_wanted or self._is_cancelled()) and self._key not in snapshot.posted_markers():
            raise Failure(_CANCELLED, "The review was cancelled.")

    def _is_cancelled(self) -> bool:
        if self._service.stopping.is_set() or self._pull.repository not in self._service.setup.repositories:
            return True
        return load_pull(self._service, self._pull.key).job != self._pull.job

    def _change(self, **values: object) -> sa.Update:
        return change(self._pull.key, **values).where(pulls.c.job == self._pull.job)

    def _end(self, state: str, error: str = "", **details: object) -> None:
        if self._service.database.write(self._change(state=state, error=error, job="", attempts=0, retry_at=0)):
            details |= {"pull": self._pull.url, "head": self._pull.head, "state": state, "error": error or None}
            log("review_ended", "warning" if error else "info", **details)

    def _end_capped(self, cap: str) -> None:
        reason = Failure("DAILY_CAP", f"It has reached `{cap}`.", "It goes on at 00:00 UTC, or when you raise that.")
        self._end("capped", explain(reason))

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
    findings = []
    for finding in report.findings:
        code = finding.suggestion.text or "" if finding.suggestion else ""
        fix = finding.suggestion if redact(code) == code else None
        findings.append(attrs.evolve(finding, title=redact(finding.title), body=redact(finding.body), suggestion=fix))
    return attrs.evolve(report, findings=tuple(findings), summary=redact(report.summary))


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
