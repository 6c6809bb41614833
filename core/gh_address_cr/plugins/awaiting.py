"""What `wait` and `inbox` may ask of a provider, and of a reader of bots."""

from collections.abc import Iterable, Sequence
from typing import Protocol, runtime_checkable

import attrs

from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.names import Target
from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.model.machines import BotProgress


@runtime_checkable
class Probes(Protocol):
    """Without it, each poll of `wait` is a whole read."""

    def probe(self, snapshot: Snapshot) -> str | None:
        """At little cost, a text that changes when the pull request does. *snapshot* is the last whole read.

        Return None, and send nothing, if a whole read would cost no more.
        """


@runtime_checkable
class RecallsChecks(Protocol):
    """A provider that knows the earlier head's checks, so that `wait` gives them time to start."""

    def earlier_checks(self, snapshot: Snapshot) -> Sequence[str]:
        """The names of the checks on the latest earlier head that had any, without our own."""


@attrs.frozen(kw_only=True)
class Unread:
    """A pull request that could not be read. One that the forge hides has no target."""

    failure: Failure
    target: Target | None = None
    title: str = ""


@runtime_checkable
class ListsOwnChanges(Protocol):
    """A provider that finds the user's own open pull requests, for `inbox`."""

    def home(self) -> str | None:
        """The host that is meant outside a checkout, if there is a login for it. Send no request."""

    def read_own_changes(self, host: str) -> Iterable[Snapshot | Unread]:
        """Our login's open pull requests, the latest first, each whole and with its rules and files."""


@runtime_checkable
class TracksBot(Protocol):
    """A reader that can also tell how far its bot is."""

    def progress(self, snapshot: Snapshot) -> BotProgress | None:
        """On the snapshot's head. Trust only logins and Apps, and never a commit's date."""
