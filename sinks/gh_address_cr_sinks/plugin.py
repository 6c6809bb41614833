"""The entry point."""

from gh_address_cr import hookimpl
lazy from gh_address_cr.api import Sink
lazy from gh_address_cr_sinks.code_quality import CodeQualitySink
lazy from gh_address_cr_sinks.github import GitHubSink
lazy from gh_address_cr_sinks.gitlab import GitLabSink
lazy from gh_address_cr_sinks.launchpad import LaunchpadSink
lazy from gh_address_cr_sinks.local import LocalSink
lazy from gh_address_cr_sinks.sarif import SarifSink
lazy from gh_address_cr_sinks.stdout import StdoutSink


@hookimpl
def gh_address_cr_sinks() -> list[Sink]:
    return [GitHubSink(), GitLabSink(), LaunchpadSink(), LocalSink(), SarifSink(), CodeQualitySink(), StdoutSink()]
