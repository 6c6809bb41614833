"""Validations: those that are reported to us, and those that we run."""

import re
import time

import attrs

from gh_address_cr.model.decisions import Validation
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.policy.stacks import wrong_layer
from gh_address_cr.support.activity import operation, phase
from gh_address_cr.support.children import run_child
from gh_address_cr.support.errors import Failure, FailureKind, bad_input
from gh_address_cr.support.git import Checkout
from gh_address_cr.support.text import redact

RUN_SECONDS = 1800
_PASSED = ("pass", "passed", "success", "succeeded", "ok")
_FAILED = ("fail", "failed", "failure", "error", "errored", "skipped", "timeout", "cancelled")
_RESULT = re.compile(r"\s*([a-z]+)\.?\s*(?:@\s*(\d+(?:\.\d+)?)\s*(ms|s)|@\S*)?\s*", re.I)


@attrs.frozen
class Run:
    """Commands for us to run at the pull request's head. With none, it is only a limit for the repository's `run`."""

    commands: tuple[str, ...] = ()
    timeout: float = RUN_SECONDS  # In seconds.

    def or_default(self, snapshot: Snapshot) -> Run:
        """This run, with the repository's `run` command if it has none of its own."""
        default = snapshot.settings.run
        return attrs.evolve(self, commands=(default,)) if default and not self.commands else self


def parse_validation(text: str) -> Validation:
    """Read `COMMAND[=RESULT[@DURATION]]`. A tail that is no result word is part of the command."""
    command, equals, tail = text.rpartition("=")
    result = _RESULT.fullmatch(tail) if equals else None
    if not result or result[1].lower() not in _PASSED + _FAILED:
        return reported(text, "passed")
    seconds = float(result[2]) / (1000 if result[3].lower() == "ms" else 1) if result[2] else None
    return reported(command, result[1], seconds)


def reported(command: str, result: str, duration: float | None = None) -> Validation:
    if not command.strip():
        raise bad_input("MISSING_VALIDATION_COMMANDS", "A validation names no command.", "Write it as `CMD=passed`.")
    if result.strip().lower() not in _PASSED:
        raise _failed(f"The validation `{command}` has the result {result!r}.")
    return Validation(command=redact(command.strip()), duration=duration)


def run_validations(run: Run, checkout: Checkout | None, snapshot: Snapshot) -> tuple[Validation, ...]:
    phase("validate")
    done = []
    for command in run.commands:
        if not command.strip():
            raise bad_input("MISSING_VALIDATION_COMMANDS", "--run was given no command.", "Name your test command.")
        checkout = _at_head(checkout, snapshot)
        started = time.monotonic()
        exit_code = _execute(command, checkout, run.timeout)
        if exit_code:
            raise _failed(f"`{command}` exited with {exit_code}.")
        seconds, head = round(time.monotonic() - started, 3), snapshot.change.head
        done.append(Validation(command=redact(command), kind="verified", duration=seconds, head=head, exit_code=0))
    # A command that edits tracked files, as a formatter does, has passed on code that nobody pushed.
    _at_head(checkout, snapshot)
    return tuple(done)


def _at_head(checkout: Checkout | None, snapshot: Snapshot) -> Checkout:
    change = snapshot.change
    if checkout is None or checkout.commit("HEAD") != change.head:
        layer = wrong_layer(snapshot, checkout.branch()) if checkout else ""
        raise Failure(
            "CHECKOUT_NOT_AT_HEAD",
            f"Running the validation needs a checkout at the head of {change.target}, {change.head[:7]}.",
            layer or f"Push your commits, or check out and update {change.head_ref}.",
            kind=FailureKind.NOT_ACCEPTED,
            waiting_on="checkout",
        )
    if checkout.has_tracked_changes():
        message = "Tracked files have uncommitted changes, so a run says nothing about the pull request."
        raise Failure(
            "CHECKOUT_NOT_CLEAN",
            message,
            "Commit and push them, or stash them.",
            kind=FailureKind.NOT_ACCEPTED,
            waiting_on="checkout",
        )
    return checkout


def _execute(command: str, checkout: Checkout, timeout: float) -> int:
    with operation("validation") as timed:
        try:
            done = run_child(command, cwd=checkout.root, env=checkout.env, seconds=timeout, to_stderr=True)
        except Failure as failure:
            if failure.kind is FailureKind.TIMED_OUT:
                raise _failed(f"`{command}` ran past --run-timeout, {timeout:g} s.") from failure
            raise
        timed.succeeded = done.returncode == 0
        return done.returncode


def _failed(message: str) -> Failure:
    remedy = "Nothing was accepted or sent. Make it pass, push, and answer again."
    return Failure(
        "VALIDATION_FAILED", message, remedy, kind=FailureKind.NOT_ACCEPTED, waiting_on="validation_evidence"
    )
