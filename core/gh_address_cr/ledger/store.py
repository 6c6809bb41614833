"""Where ledgers are kept. The core has SQLite files; a service may bring a database."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from gh_address_cr.support.errors import Failure, FailureKind

FORMAT = 1


def damaged(why: str) -> Failure:
    remedy = "Start a new one from the forge; the damaged one is kept."
    return Failure(
        "LEDGER_DAMAGED",
        f"The ledger is damaged: {why}.",
        remedy,
        kind=FailureKind.DAMAGED,
        waiting_on="state_directory",
    )


def too_new(version: int) -> Failure:
    message = f"The stored state has format version {version}, and this release reads up to {FORMAT}."
    return Failure(
        "LEDGER_TOO_NEW", message, "Upgrade gh-address-cr.", kind=FailureKind.SET_UP, waiting_on="state_directory"
    )


class Record(NamedTuple):
    """One stored event in a ledger's hash chain."""

    position: int  # From 1.
    body: str  # The event, as JSON.
    hash: str


class Log(Protocol):
    """One pull request's records, and named texts that are derived from them or from the forge."""

    def transaction(self) -> AbstractContextManager[None]:
        """Keep other writers out, and apply all of the block's writes or none."""

    def read(self, after: int) -> Iterable[Record]:
        """The records whose position is past *after*, in order."""

    def append(self, records: Sequence[Record]) -> None:
        """Add records at the end."""

    def get(self, name: str) -> str | None:
        """The text of that name, if there is one."""

    def put(self, name: str, text: str) -> None:
        """Store a text, in place of any earlier one of that name."""

    def set_aside(self) -> str:
        """Keep a damaged log under another name, start an empty one, and say where the old one is."""


class Store(Protocol):
    """All logs, and what commands on different pull requests share, such as an account's write budget."""

    root: Path  # For exports and other files that are handed to users.

    def log(self, name: str) -> Log:
        """*name* is a safe relative path. Reading a log that does not exist creates nothing."""

    def lock(self, name: str) -> AbstractContextManager[None]:
        """Wait for a lock that other threads and processes respect, and that a dead process does not hold."""

    def get(self, name: str) -> str | None:
        """The shared text of that name, if there is one."""

    def put(self, name: str, text: str) -> None:
        """Store a shared text, in place of any earlier one of that name."""

    def scan(self, prefix: str) -> Mapping[str, str]:
        """The shared texts whose names start with *prefix*."""
