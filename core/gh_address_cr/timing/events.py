"""The timed events behind the efficiency report: our own, kept in the workspace, and an agent host's."""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple, Required, TypedDict

from gh_address_cr import PROGRAM
from gh_address_cr.support.activity import Activity
from gh_address_cr.support.errors import Failure
from gh_address_cr.support.inputs import read_text
from gh_address_cr.support.state_files import write_file

RUNTIME = "runtime"
STATUSES = ("success", "failure", "timeout", "cancelled")
_FILE = "runtime-events.v1.jsonl"  # Another layout gets another name.
_MOST_BYTES = 200_000
_MOST_HOST_EVENTS = 100_000
_LONGEST_MS = 10**10


class HostEvent(TypedDict, total=False):
    """One line, or one element, of the file of `final-gate --host-telemetry`."""

    operation: Required[str]
    status: Required[Annotated[str, STATUSES]]
    duration_ms: float | None
    source: str
    nested: bool


class TimedEvent(NamedTuple):
    operation: str
    status: str
    duration_ms: int | None = None
    source: str = RUNTIME
    nested: bool = False  # Its time is part of another event's.


class Reading(NamedTuple):
    events: list[TimedEvent]
    problems: list[str]


def record_command(workspace: Path, words: Iterable[str], activity: Activity, *, failed: bool) -> None:
    """Append a command and what it ran, in one write, since commands run side by side. It never fails."""
    steps = [
        # A validation is the user's time, not ours, so it stands beside its command.
        TimedEvent(o.category, _status(not o.succeeded), _ms(o.ended - o.started), nested=o.category != "validation")
        for o in tuple(activity.operations)
    ]
    own_ms = _ms(time.time_ns() - activity.started) - sum(step.duration_ms or 0 for step in steps if not step.nested)
    command = TimedEvent(" ".join((PROGRAM, *words)), _status(failed), max(0, own_ms))
    text = "".join(json.dumps(event._asdict()) + "\n" for event in (*steps, command))
    path = workspace / _FILE
    with suppress(OSError, Failure):
        with path.open("ab", buffering=0) as file:
            file.write(text.encode())
        if path.stat().st_size > _MOST_BYTES:
            newest = path.read_bytes()[-_MOST_BYTES // 2 :].partition(b"\n")[2]
            write_file(path, newest.decode(errors="replace"))


def runtime_events(workspace: Path) -> list[TimedEvent]:
    """Those that can be read. A line that a full disk cut short is nobody's to explain."""
    try:
        lines = (workspace / _FILE).read_text(encoding="utf-8", errors="replace").split("\n")
    except OSError:
        return []
    return [event._replace(source=RUNTIME) for event in _parse(_json_lines(lines)).events]


def host_events(file: str) -> Reading:
    """A JSON array of events, or one to a line. What is wrong with it is reported, never raised."""
    try:
        text = read_text(file).strip()
        rows = list(enumerate(json.loads(text), 1)) if text.startswith("[") else _json_lines(text.split("\n"))
    except Failure as failure:
        return Reading([], [failure.message])
    except (ValueError, RecursionError) as error:
        return Reading([], [f"It is not valid JSON: {error}."])
    events, problems = _parse(rows)
    events = [event._replace(source="host") if event.source == RUNTIME else event for event in events]
    return Reading(events, problems if events or problems else ["It holds no event."])


def _json_lines(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(lines, 1):
        try:
            yield from [(number, json.loads(line))] if line.strip() else ()
        except ValueError, RecursionError:
            yield number, None


def _parse(rows: Iterable[tuple[int, object]]) -> Reading:
    events: list[TimedEvent] = []
    problems: list[str] = []
    for number, row in rows:
        if len(events) + len(problems) == _MOST_HOST_EVENTS:
            return Reading(events, [f"Only the first {_MOST_HOST_EVENTS:,} events were read.", *problems])
        try:
            events.append(_event(row))
        except ValueError as error:
            problems.append(f"Event {number} {error}.")
    return Reading(events, problems)


def _event(row: object) -> TimedEvent:
    if not isinstance(row, dict):
        raise ValueError("is not a JSON object on one line")
    operation, duration = row.get("operation"), row.get("duration_ms")
    status = str(row.get("status")).strip().lower()
    if not isinstance(operation, str) or not operation.strip():
        raise ValueError("has no `operation`")
    if status not in STATUSES:
        raise ValueError(f"needs a `status` of {', '.join(STATUSES)}")
    if duration is not None and not (type(duration) in (int, float) and 0 <= duration < _LONGEST_MS):
        raise ValueError("has a `duration_ms` that is no number of milliseconds")
    source = str(row.get("source") or "host")
    return TimedEvent(operation, status, duration and round(duration), source, row.get("nested") is True)


def _status(failed: bool) -> str:
    return "failure" if failed else "success"


def _ms(nanoseconds: int) -> int:
    return max(0, nanoseconds // 1_000_000)
