"""Builds an invocation's spans once it is over, from fixed words and numbers alone."""

import os
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import click
lazy from opentelemetry.trace import StatusCode, set_span_in_context
lazy from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from gh_address_cr import PROGRAM
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.names import Target
from gh_address_cr.support.activity import Activity, Operation
from gh_address_cr.support.text import digest, json_text, redact
from gh_address_cr.timing.tracer import initialize_telemetry, shutdown_telemetry

_CONVERSATION_VARIABLES = ("GH_ADDRESS_CR_CONVERSATION_ID", "CLAUDE_CODE_SESSION_ID")
Attributes = Iterator[tuple[str, Any]]


class Traced(NamedTuple):
    """A command line that has ended."""

    argv: Sequence[str]
    program: click.Context  # Of the root command, which knows every command's name.
    words: Sequence[str]  # Its own name.
    env: Mapping[str, str]
    exit_code: int
    crash: BaseException | None
    target: Target | None
    snapshot: Snapshot | None


def export_trace(traced: Traced, activity: Activity) -> None:
    """The command has done its work, so neither a bad OTEL_ setting nor Ctrl-C may change its outcome now."""
    ended = time.time_ns()
    with suppress(Exception, KeyboardInterrupt):
        _record(dict((*_process(traced), *_agent(traced.env), *_change(traced))), activity, ended)
        shutdown_telemetry()


def command_words_only(argv: Sequence[str], program: click.Context) -> list[str]:
    command: click.Command | None = program.command
    kept = []
    for position, word in enumerate(argv):
        if position == 0 and os.path.basename(word).removesuffix(".exe") == PROGRAM:  # noqa: PTH119
            kept.append(PROGRAM)
        elif word.startswith("-"):
            kept.append("[redacted]")
        else:
            command = command.get_command(program, word) if isinstance(command, click.Group) else None
            kept.append(word if command else "[redacted]")
    return kept


def _record(attributes: dict[str, Any], activity: Activity, ended: int) -> None:
    tracer = initialize_telemetry()
    assert tracer
    parent = TraceContextTextMapPropagator().extract({"traceparent": os.environ.get("TRACEPARENT", "")})
    root = tracer.start_span(f"{PROGRAM}.cli", parent, attributes=attributes, start_time=activity.started)
    for name, when in activity.phases:
        root.add_event(name, timestamp=when)
    if "error.type" in attributes:
        root.set_status(StatusCode.ERROR)
    root.end(ended)
    inside = set_span_in_context(root)
    for each in tuple(activity.operations):
        tracer.start_span(each.category, inside, attributes=_operation(each), start_time=each.started).end(each.ended)


def _operation(operation: Operation) -> dict[str, Any]:
    return {
        "gh_address_cr.category": operation.category,
        "gh_address_cr.attempts": operation.attempts,
        "gh_address_cr.duration_ms": (operation.ended - operation.started) // 1_000_000,
        "gh_address_cr.outcome": "success" if operation.succeeded else "failure",
    }


def _process(traced: Traced) -> Attributes:
    words = command_words_only([PROGRAM, *traced.argv], traced.program)
    yield "process.executable.name", PROGRAM
    yield "process.pid", os.getpid()
    yield "process.parent_pid", os.getppid()
    yield "process.exit.code", traced.exit_code
    yield "process.command_args", words
    yield "gen_ai.operation.name", "execute_tool"
    yield "gen_ai.tool.name", " ".join(traced.words) or PROGRAM
    yield "gen_ai.tool.call.arguments", json_text(words)
    match traced.crash:
        case KeyboardInterrupt():
            yield "error.type", "keyboard_interrupt"
        case TimeoutError() | subprocess.TimeoutExpired():
            yield "error.type", "timeout"
        case BaseException():
            yield "error.type", "_OTHER"


def _agent(env: Mapping[str, str]) -> Attributes:
    if variable := next(filter(env.get, _CONVERSATION_VARIABLES), None):
        yield "gen_ai.conversation.id", redact(env[variable])
        yield "gen_ai.conversation.id.source", variable
    if name := env.get("AI_AGENT"):
        yield "gen_ai.agent.name", redact(name)


def _change(traced: Traced) -> Attributes:
    target, snapshot = traced.target, traced.snapshot
    if not target:
        return
    yield "vcs.provider.name", target.repository.provider
    yield "vcs.repository.name", digest(target.repository.key, length=32)
    if target.number.isdecimal():  # A local branch has its name here.
        yield "vcs.change.id", target.number
    if snapshot:
        yield "vcs.change.state", snapshot.change.state
