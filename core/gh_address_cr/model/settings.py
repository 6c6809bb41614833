"""What a repository asks of every pull request."""

from typing import Literal

import attrs

SETTINGS_FILE = ".gh-address-cr.toml"  # The repository's settings, at the root of the base branch.

Resolving = Literal["all", "bots", "none"]


@attrs.frozen(kw_only=True)
class Settings:
    """A repository's own rules. docs/settings.md explains each."""

    run: str | None = None  # The evidence for a fix, when none is given.
    resolve: Resolving = "all"  # Whose threads we resolve. The others are left for their reviewers.
    rerequest: bool = True  # Ask for another review once a request for changes is answered.
    wait_for: tuple[str, ...] = ()  # Bots that review every head.
    require_verified: bool = False
