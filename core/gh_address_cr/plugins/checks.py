"""The abilities to say why a check failed, and to run it again."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

lazy from gh_address_cr.model.checks import CheckRun, Explanation, StepLog
lazy from gh_address_cr.model.forge import Check, Snapshot
lazy from gh_address_cr.model.outgoing import Write


@runtime_checkable
class ExplainsChecks(Protocol):
    """A provider's. Only listings ask, and a `Failure` here fails nothing: the item says what is missing."""

    def explain_checks(self, snapshot: Snapshot, checks: Sequence[Check]) -> Sequence[Explanation]:
        """One for each of these failed checks, in their order. Read no log, and batch the requests."""

    def read_log(self, snapshot: Snapshot, check: Check, explanation: Explanation) -> StepLog:
        """Called from several threads, once for each `Check.id` that has a log. The core picks the lines to show."""


@runtime_checkable
class FindsRuns(Protocol):
    """A provider's. With a sink that `SendsReruns`, it gives the forge `rerun`."""

    def find_runs(self, snapshot: Snapshot, checks: Sequence[Check]) -> Sequence[CheckRun | None]:
        """The run of each failed check, read afresh, or None for one that is no job of the forge's own CI."""


@runtime_checkable
class SendsReruns(Protocol):
    """A sink's. Its `send` gives a `posted` or a `refused` receipt for each `CheckRun.key`."""

    def plan_reruns(self, runs: Sequence[CheckRun]) -> Sequence[Write]:
        """Writes that run the failed jobs of each run again. The core has applied the rules, and names no run twice."""
