"""The efficiency report: how long a session's work took. It never changes a verdict."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, TypedDict

import attrs

from gh_address_cr.session.session import Session
from gh_address_cr.support.text import excerpt, redact
from gh_address_cr.timing.events import RUNTIME, STATUSES, Reading, TimedEvent, runtime_events

_SLOW_MS = 60_000
_ERROR_PRONE = 0.2
_MOST_LISTED = 5
_MOST_IN_LINE = 2
# Each label's confidence, and what the summary line says of it.
_COVERAGE = {
    "complete": ("high", "runtime and host"),
    "partial": ("medium", "host only, or a faulty import"),
    "runtime-only": ("medium", "runtime only, no host import"),
    "unavailable": ("low", "nothing recorded"),
}
_PLAIN = str.maketrans("|[]`", "/()'")  # A name must not end its field, the summary line or a code span.


Coverage = Literal["complete", "partial", "runtime-only", "unavailable"]


class EventSource(TypedDict):
    source: str
    source_type: Literal["runtime", "host"]
    event_count: int


class SlowOperation(TypedDict):
    operation: str
    duration_ms: int
    status: Annotated[str, STATUSES]
    source: str


class FailingOperation(TypedDict):
    operation: str
    events: int
    failures: int


class Headline(TypedDict):
    coverage_label: Coverage
    total_events: int
    success_rate: Annotated[float, "A percentage."]
    inefficiency_flags: list[str]
    diagnostics: list[str]


class Measures(Headline):
    schema_version: Literal["efficiency_report.v1"]
    confidence: Annotated[str, ("high", "medium", "low")]
    sources: list[EventSource]
    total_observed_duration_ms: int
    slowest_operations: list[SlowOperation]
    error_prone_operations: list[FailingOperation]


class EfficiencyReport(Measures):
    """efficiency-report.json."""

    report_artifact: str


@attrs.frozen(kw_only=True)
class Efficiency:
    report: Measures
    fields: tuple[str, ...]  # The summary line's fields, from `telemetry` on.


def measure(sessions: Sequence[Session], host: Reading | None = None) -> Efficiency:
    own = [event for session in sessions for event in (*runtime_events(session.workspace), *_reported(session))]
    events = [*own, *(host.events if host else ())]
    label = _label(bool(own), host)
    timed = [event for event in events if event.duration_ms is not None]
    slowest = heapq.nlargest(_MOST_LISTED, timed, key=lambda event: event.duration_ms or 0)
    error_prone = _error_prone(events)
    succeeded = sum(event.status == "success" for event in events)
    diagnostics = [f"Host telemetry: {problem}" for problem in host.problems[:_MOST_LISTED]] if host else []
    report: Measures = {
        "schema_version": "efficiency_report.v1",
        "coverage_label": label,
        "confidence": _COVERAGE[label][0],
        "sources": [
            {"source": _name(source), "source_type": "runtime" if source == RUNTIME else "host", "event_count": count}
            for source, count in Counter(event.source for event in events).most_common()
        ],
        "total_events": len(events),
        "success_rate": round(100 * succeeded / len(events), 1) if events else 0.0,
        "total_observed_duration_ms": sum(event.duration_ms or 0 for event in timed if not event.nested),
        "slowest_operations": [
            {
                "operation": _name(e.operation),
                "duration_ms": e.duration_ms or 0,
                "status": e.status,
                "source": _name(e.source),
            }
            for e in slowest
        ],
        "error_prone_operations": error_prone,
        "inefficiency_flags": [*_slow_flags(timed), *map(_failure_flag, error_prone)],
        "diagnostics": diagnostics + (["TELEMETRY_TIMING_UNAVAILABLE"] if events and not timed else []),
    }
    return Efficiency(report=report, fields=_fields(report))


def _reported(session: Session) -> Iterator[TimedEvent]:
    """The validations that we were told of. Those that we ran are among the runtime events."""
    state = session.ledger.state
    answers = (state.published | state.unpublished).values()
    evidence = (*filter(None, (answer.decision.evidence for answer in answers)), *state.revalidated.values())
    for each in dict.fromkeys(v for proof in evidence for v in proof.validations if v.kind == "reported"):
        yield TimedEvent(each.command, "success", None if each.duration is None else round(each.duration * 1000))


def _label(has_runtime: bool, host: Reading | None) -> Coverage:
    if host is None:
        return "runtime-only" if has_runtime else "unavailable"
    return "complete" if has_runtime and not host.problems else "partial"


def _error_prone(events: Sequence[TimedEvent]) -> list[FailingOperation]:
    runs = Counter(event.operation for event in events)
    failures = Counter(event.operation for event in events if event.status != "success")
    return [
        {"operation": _name(operation), "events": runs[operation], "failures": count}
        for operation, count in failures.most_common()
        if count > runs[operation] * _ERROR_PRONE
    ]


def _slow_flags(timed: Sequence[TimedEvent]) -> list[str]:
    longest: Counter[str] = Counter()
    for event in timed:
        longest[event.operation] = max(longest[event.operation], event.duration_ms or 0)
    return [f"{_name(operation)} took {_seconds(ms)}" for operation, ms in longest.most_common() if ms > _SLOW_MS]


def _failure_flag(row: FailingOperation) -> str:
    return f"{row['operation']} failed {row['failures']} of {row['events']}"


def _fields(report: Measures) -> tuple[str, ...]:
    label, slowest = report["coverage_label"], report["slowest_operations"]
    counted = f"{report['total_events']} events, {report['success_rate']:.1f}%"
    sources = [f"{row['source']} {row['event_count']}" for row in report["sources"]]
    issues = [*report["inefficiency_flags"], *(["telemetry diagnostics"] if report["diagnostics"] else [])]
    first = (f"{row['operation']} {_seconds(row['duration_ms'])} {row['status']}" for row in slowest)
    total = f"{_seconds(report['total_observed_duration_ms'])} observed" if slowest else "no observed duration"
    return (
        f"telemetry: {label}/{report['confidence']} ({counted}; {_COVERAGE[label][1]})",
        f"sources: {_few(sources)}",
        f"duration: {total}",
        f"slowest: {next(first, 'none')}",
        f"issues: {_few(issues)}",
    )


def _few(texts: Sequence[str]) -> str:
    more = [f"{len(texts) - _MOST_IN_LINE} more"] if len(texts) > _MOST_IN_LINE else []
    return ", ".join((*texts[:_MOST_IN_LINE], *more)) or "none"


def _name(text: str) -> str:
    return excerpt(redact(text), 60).translate(_PLAIN)


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.1f}s"
