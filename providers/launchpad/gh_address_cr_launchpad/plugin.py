"""The entry point."""

from gh_address_cr import hookimpl
lazy from gh_address_cr.api import Context, Provider
lazy from gh_address_cr.cli.kit import CommandEntry
lazy from gh_address_cr_launchpad.serving import ServedLaunchpad


@hookimpl
def gh_address_cr_providers(context: Context) -> list[Provider]:
    return [ServedLaunchpad(context)]


@hookimpl
def gh_address_cr_commands() -> dict[str, CommandEntry]:
    return {
        "launchpad": CommandEntry("gh_address_cr_launchpad.login:launchpad", "Set up access to Launchpad.", "set-up")
    }
