"""The one exception that reaches users."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, Final, Self

BAD_INPUT = 2
NOT_ELIGIBLE = 4
BLOCKED = 5
WAITING = 6


class FailureKind(Enum):
    """What went wrong, for code to branch on. The reason code beside it is for people and scripts."""

    BAD_INPUT = auto()
    NOT_FOUND = auto()
    NO_LOGIN = auto()  # The credentials are missing or refused.
    NO_PERMISSION = auto()
    RATE_LIMITED = auto()
    UNREACHABLE = auto()  # The network failed.
    UNAVAILABLE = auto()  # The other side failed, and may work if it is asked again.
    REFUSED = auto()  # The other side understood, and said no.
    TOO_LARGE = auto()
    UNSUPPORTED = auto()  # This forge or plugin cannot do it.
    SET_UP = auto()  # The installation or the environment needs repair.
    DAMAGED = auto()  # Stored state cannot be trusted.
    STALE = auto()  # Things have moved since the request was made.
    TIMED_OUT = auto()  # A child process ran past its limit.
    CANCELLED = auto()  # The caller gave up.
    BUSY = auto()  # Another command holds what this one needs.
    NO_TARGET = auto()  # It is not clear which pull request is meant.
    NO_SESSION = auto()
    STACK = auto()  # The stack cannot be read, or has changed.
    NOT_ACCEPTED = auto()  # An answer, its evidence or its lease will not do. Whoever gave it can mend it.
    LEASED = auto()  # Another agent holds the item.
    NO_WORK = auto()  # There is nothing to take or to select, at least for now.
    OTHER = auto()


# What whoever ran the command can put right. Anything else is the environment's, or the target's.
_OWN_WORK = (
    FailureKind.BAD_INPUT,
    FailureKind.NOT_ACCEPTED,
    FailureKind.STALE,
    FailureKind.LEASED,
    FailureKind.NO_WORK,
    FailureKind.NO_SESSION,
)


class Failure(Exception):
    """Why a command cannot go on, and what to do about it.

    `command` is a command line that clears it. `status` overrides the command's usual failure status,
    and `details` are further fields of the JSON output.
    `is_own_work` says that an agent can mend it, whatever its kind.
    """

    def __init__(
        self,
        code: str,
        message: str,
        remedy: str = "",
        *,
        kind: FailureKind = FailureKind.OTHER,
        exit_code: int = BLOCKED,
        waiting_on: str | None = None,
        command: str | None = None,
        status: str | None = None,
        details: Mapping[str, Any] | None = None,
        is_own_work: bool = False,
    ) -> None:
        super().__init__(message)
        self.code: Final = code
        self.kind: Final = kind
        self.message: Final = message
        self.remedy: Final = remedy
        self.exit_code: Final = exit_code
        self.waiting_on: Final = waiting_on
        self.command: Final = command
        self.status: Final = status
        self.details: Final = frozendict(details or {})
        self.is_own_work: Final = is_own_work

    @property
    def needs_person(self) -> bool:
        """Whether an agent must hand over, rather than mend its own input or work."""
        is_refusal = self.exit_code in (BAD_INPUT, NOT_ELIGIBLE) and self.kind is not FailureKind.NO_TARGET
        return not (self.is_own_work or is_refusal or self.kind in _OWN_WORK)

    def but(self, **changes: Any) -> Self:
        """A copy with other values, to raise in place of a failure that was caught. `details` are added to."""
        return type(self)(**vars(self) | changes | {"details": self.details | changes.get("details", {})})

    def __str__(self) -> str:
        return " ".join(filter(None, (self.message, self.remedy, self.command and f"Run: {self.command}")))


class UnknownOutcome(Failure):
    """A write may or may not have happened. The outbox reads the forge and plans again."""


def bad_input(code: str, message: str, remedy: str = "") -> Failure:
    """A failure with exit code 2, for input that the user can correct."""
    return Failure(code, message, remedy, kind=FailureKind.BAD_INPUT, exit_code=BAD_INPUT, waiting_on="input")


def missing_extra(extra: str) -> Failure:
    """The failure for an optional part that is not installed."""
    return Failure(
        "MISSING_EXTRA",
        f"This needs the `{extra}` extra.",
        f"In a clone of the project, run: pip install '.[{extra}]'",
        kind=FailureKind.SET_UP,
        waiting_on="installation",
    )
