"""The entry point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gh_address_cr import hookimpl

if TYPE_CHECKING:
    from gh_address_cr.api import Sink


@hookimpl
def gh_address_cr_sinks() -> list[Sink]:
    from gh_address_cr_sinks.github import GitHubSink
    from gh_address_cr_sinks.launchpad import LaunchpadSink
    from gh_address_cr_sinks.local import LocalSink
    from gh_address_cr_sinks.sarif import SarifSink
    from gh_address_cr_sinks.stdout import StdoutSink

    return [GitHubSink(), LaunchpadSink(), LocalSink(), SarifSink(), StdoutSink()]
