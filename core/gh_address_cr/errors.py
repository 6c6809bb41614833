"""The one exception that reaches users."""

from collections.abc import Mapping
from typing import Any

BAD_INPUT = 2
NOT_ELIGIBLE = 4
BLOCKED = 5
WAITING = 6


class Failure(Exception):
    """Why a command cannot go on, and what to do about it.

    `command` is a command line that clears it. `status` overrides the command's usual failure status,
    and `details` are further fields of the JSON output.
    """

    def __init__(
        self,
        code: str,
        message: str,
        remedy: str = "",
        *,
        exit_code: int = BLOCKED,
        waiting_on: str | None = None,
        command: str | None = None,
        status: str | None = None,
        details: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.remedy = remedy
        self.exit_code = exit_code
        self.waiting_on = waiting_on
        self.command = command
        self.status = status
        self.details = dict(details or {})

    def __str__(self) -> str:
        return " ".join(filter(None, (self.message, self.remedy, self.command and f"Run: {self.command}")))


class UnknownOutcome(Failure):
    """A write may or may not have happened. The outbox reads the forge and plans again."""


def bad_input(code: str, message: str, remedy: str = "") -> Failure:
    return Failure(code, message, remedy, exit_code=BAD_INPUT, waiting_on="input")


def missing_extra(extra: str) -> Failure:
    return Failure(
        "MISSING_EXTRA",
        f"This needs the `{extra}` extra.",
        f"In a clone of the project, run: pip install '.[{extra}]'",
        waiting_on="installation",
    )
